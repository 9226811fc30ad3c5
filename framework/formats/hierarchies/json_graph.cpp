#include <cmath>
#include <set>

#include <horo/framework/core/error.hpp>
#include <horo/framework/core/text.hpp>
#include <horo/framework/formats/document.hpp>
#include <horo/framework/formats/headings.hpp>
#include <horo/framework/formats/hierarchies/path_tree.hpp>
#include <horo/framework/formats/hierarchies/readers.hpp>

namespace horo {
namespace {

bool is_nested(const Document& value) {
  return value.kind == Document::Kind::list || value.kind == Document::Kind::object;
}
std::string id_of_record(const Document& record) {
  return record.text_of({"id", "ID", "Id", "_id", "code", "key"});
}
std::string name_of_record(const Document& record) {
  return record.text_of({"name", "Name", "label", "Label", "LabelName", "title", "text"});
}
bool is_record(const Document& value) {
  return !id_of_record(value).empty() || !name_of_record(value).empty();
}

const Document* parent_of_record(const Document& record) {
  const auto found = std::ranges::find_if(
      record.items, [](const Document& member) { return lowercase(member.key).starts_with("parent"); });
  return found == record.items.end() ? nullptr : &*found;
}

std::vector<const Document*> items_of(const Document& list) {
  std::vector<const Document*> items(list.items.size());
  std::ranges::transform(list.items, items.begin(), [](const Document& item) { return &item; });
  return items;
}

// [{"id": 2, "name": "Toys", "parent_id": 1}, ...], where a record may also list several parents.
void read_records_with_parents(const Document& list, GraphFile& file, const NodeNames& known) {
  NodeNames& names = file.list.names;
  const auto key_of = [](const Document& record) {
    return id_of_record(record).empty() ? name_of_record(record) : id_of_record(record);
  };
  for (const Document& record : list.items) {
    if (!is_record(record))
      throw InputError("{}: record {}: received no id or name, expected one", file.list.source,
                       &record - list.items.data() + 1);
    names.set_display_name(names.add(key_of(record)), name_of_record(record));
  }
  for (const Document& record : list.items) {
    const Document* given = parent_of_record(record);
    if (given == nullptr) continue;
    for (const Document* parent :
         given->kind == Document::Kind::list ? items_of(*given) : std::vector{given}) {
      const std::string name = parent->kind == Document::Kind::object ? key_of(*parent) : parent->text;
      const Node node = names.find_by_either_name(name);
      if (node == no_node && known.find(name) == no_node && (marks_no_parent(name) || name == "#")) continue;
      file.list.edges.push_back({names.find(key_of(record)), node != no_node ? node : names.add(name)});
    }
  }
}

// {"A": ["B", "C"], "B": ["D"]} or {"A": {"B": 2}, "B": {}}: a name is one node wherever it comes.
bool lists_neighbours_by_name(const Document& top, bool needs_shared_names) {
  if (top.kind != Document::Kind::object || !std::ranges::all_of(top.items, is_nested)) return false;
  NodeNames keys;
  for (const Document& member : top.items) keys.add(member.key);
  Index listed_keys = 0;
  Index inner_keys_in_top = 0;
  for (const Document& member : top.items) {
    for (const Document& item : member.items) {
      if (member.kind == Document::Kind::list ? is_nested(item) : std::ranges::any_of(item.items, is_nested))
        return false;
      listed_keys += keys.find(item.text) != no_node && member.kind == Document::Kind::list ? 1 : 0;
      if (member.kind == Document::Kind::object) inner_keys_in_top += keys.find(item.key) != no_node ? 1 : -1;
    }
  }
  return !needs_shared_names || inner_keys_in_top > 0 || (listed_keys > 0 && inner_keys_in_top == 0);
}

// In a hierarchy the neighbours are children.
void read_neighbours_by_name(const Document& top, GraphFile& file, const GraphRequest& request) {
  std::vector<const Document*> objects;
  for (const Document& member : top.items) {
    for (const Document& item : member.items) {
      if (item.kind == Document::Kind::object) objects.push_back(&item);
    }
  }
  const std::string key = objects.empty() ? "" : key_of_weights(objects, file, request);
  for (const Document& member : top.items) {
    const Node node = file.list.names.add(member.key);
    for (const Document& item : member.items) {
      const bool is_listed = member.kind == Document::Kind::list;
      const Node other = file.list.names.add(is_listed ? item.text : item.key);
      const double weight = is_listed || !item.is_scalar() ? weight_of(item, key, request)
                            : item.text.empty()            ? 1
                                                           : parse_number(item.text).value_or(NAN);
      file.add_weighted(request.wants_hierarchy() ? Edge{other, node} : Edge{node, other}, weight, request,
                        [&] { return fmt::format("{}: {}", file.list.source, excerpt(member.key)); });
    }
  }
}

// pandas' columns, and records by id, have the same keys under each name.
bool is_table_by_keys(const Document& top) {
  const auto is_like_first = [&](const Document& member) {
    return member.kind == Document::Kind::object &&
           (member.items.size() > 1 || parent_of_record(member) != nullptr) &&
           std::ranges::equal(member.items, top.items.front().items, {}, &Document::key, &Document::key);
  };
  const auto is_column = [&](const Document& member) {
    return member.kind == Document::Kind::list && member.items.size() == top.items.front().items.size() &&
           std::ranges::none_of(member.items, is_nested);
  };
  const auto is_no_list_of_nodes = [](const Document& member) {
    std::set<std::string_view> different;
    for (const Document& item : member.items) different.insert(item.text);
    return is_node_heading(member.key) || is_parent_heading(member.key) ||
           different.size() < member.items.size();
  };
  return top.kind == Document::Kind::object && top.items.size() > 1 &&
         (std::ranges::all_of(top.items, is_like_first) || top.find({"columns", "schema"}) != nullptr ||
          (std::ranges::all_of(top.items, is_column) && std::ranges::any_of(top.items, is_no_list_of_nodes)));
}

// Records with a list of children, or objects whose keys are the nodes.
class NestedReader {
 public:
  explicit NestedReader(GraphFile& file) : file_(file), tree_(file.list.source) {}

  void read(const Document& top, const NodeNames& known) {
    read_value(top, no_node);
    // With ids on every record, one that comes under several parents is one node.
    file_.list = lacks_ids_ ? tree_.edges(known) : std::move(by_id_);
  }

 private:
  void read_value(const Document& value, Node parent) {
    if (value.kind == Document::Kind::text || (value.kind == Document::Kind::number && value.key.empty())) {
      add_named(parent, value.text);
    } else if (value.kind == Document::Kind::object && is_record(value)) {
      read_record(value, parent);
    } else {
      for (const Document& item : value.items) {
        const bool holds_children = value.kind == Document::Kind::list || item.key == "children";
        read_value(item, holds_children ? parent : add_named(parent, item.key));
      }
    }
  }

  Node add_named(Node parent, const std::string& name) {
    if (name.empty())
      throw InputError("{}: received an empty name, expected one for each node", file_.list.source);
    lacks_ids_ = true;
    return tree_.child(parent, name);
  }

  void read_record(const Document& record, Node parent) {
    const std::string id = id_of_record(record);
    const std::string name = name_of_record(record);
    const Node node = tree_.child(parent, name.empty() ? id : name);
    lacks_ids_ = lacks_ids_ || id.empty();
    const Node numbered = by_id_.names.add(id);
    by_id_.names.set_display_name(numbered, name);
    if (!ancestors_.empty()) by_id_.edges.push_back({numbered, ancestors_.back()});
    ancestors_.push_back(numbered);
    const Document* children = children_of(record);
    for (const Document& member : record.items) {
      if (&member == children) {
        read_value(member, node);
      } else if (!member.items.empty()) {
        ++file_.left_out["values of " + excerpt(member.key)];
      }
    }
    ancestors_.pop_back();
  }

  // The member `children`, or else the first list of records.
  static const Document* children_of(const Document& record) {
    if (const Document* children = record.find({"children"})) return children;
    const auto found = std::ranges::find_if(record.items, [](const Document& member) {
      return member.kind == Document::Kind::list && !member.items.empty() && is_record(member.items.front());
    });
    return found == record.items.end() ? nullptr : &*found;
  }

  GraphFile& file_;
  PathTree tree_;
  EdgeList by_id_{file_.list.source, {}, {}, {}};
  std::vector<Node> ancestors_;
  bool lacks_ids_ = false;
};

bool is_json_ld(const Document& value) {
  return value.find({"@id", "@context", "@graph"}) != nullptr || std::ranges::any_of(value.items, is_json_ld);
}

// The records in {"categories": [...]} or {"status": "ok", "data": ...}, or else the value itself.
const Document& unwrapped(const Document& top) {
  if (top.kind != Document::Kind::object || is_record(top) ||
      std::ranges::count_if(top.items, is_nested) != 1)
    return top;
  const Document& inner = *std::ranges::find_if(top.items, is_nested);
  const bool is_list = inner.kind == Document::Kind::list;
  const bool holds_records = is_list ? std::ranges::any_of(inner.items, is_record)
                                     : is_record(inner) || inner.find({"nodes"}) != nullptr;
  return (is_list && std::ranges::any_of(inner.items, parent_of_record)) ||
                 (holds_records && top.items.size() > 1)
             ? inner
             : top;
}

}  // namespace

GraphFile read_json_graph(InputStream& in, const GraphRequest& request) {
  const Document whole = parse_json(in);
  const Document& top = unwrapped(whole);
  GraphFile file{{in.path().string(), {}, {}, {}}, "; nested JSON"};
  const Document* links = top.find({"links", "edges"});
  const bool is_flat_list =
      top.kind == Document::Kind::list &&
      std::ranges::none_of(top.items, [](const Document& item) { return item.find({"children"}); });
  if (links != nullptr && top.find({"nodes"}) != nullptr) {
    file.description = "; JSON nodes and links";
    file.is_undirected = top.text_of({"directed"}) == "0";
    add_nodes_and_edges(file, items_of(*top.find({"nodes"})), items_of(*links), request);
  } else if (is_flat_list && std::ranges::any_of(top.items, parent_of_record)) {
    file.description = "; JSON records with parents";
    read_records_with_parents(top, file, request.known);
  } else if (lists_neighbours_by_name(top, request.wants_hierarchy() || is_table_by_keys(top))) {
    file.description =
        request.wants_hierarchy() ? "; JSON with each node's children" : "; JSON with each node's neighbours";
    read_neighbours_by_name(top, file, request);
  } else if (is_table_by_keys(top) && request.format.name != "json") {
    throw InputError(
        "{}: received JSON that may be a table or nested names; save a table as CSV, as in "
        "pandas.read_json(FILE).to_csv('table.csv'), or set data.format=json for nested names",
        file.list.source);
  } else if (top.find({"graphs", "elements", "adjacency"}) != nullptr ||
             (links != nullptr && !is_record(top)) || is_json_ld(top) ||
             std::ranges::none_of(top.items, is_nested)) {
    throw InputError(
        "{}: received JSON of another shape, expected nested names, records with children or parents, or "
        "nodes and links; "
        "save the edges as `child, parent` rows, or an ontology as OBO",
        file.list.source);
  } else {
    NestedReader(file).read(top, request.known);
  }
  return file;
}

}  // namespace horo
