#include <horo/framework/core/error.hpp>
#include <horo/framework/core/text.hpp>
#include <horo/framework/formats/document.hpp>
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
      if (node == no_node && known.find(name) == no_node && marks_no_parent(name)) continue;
      file.list.edges.push_back({names.find(key_of(record)), node != no_node ? node : names.add(name)});
    }
  }
}

// {"A": ["B", "C"], "B": ["D"]}: a name is one node wherever it comes.
bool lists_children_by_name(const Document& top) {
  NodeNames keys;
  for (const Document& member : top.items) {
    if (top.kind != Document::Kind::object || member.kind != Document::Kind::list ||
        std::ranges::any_of(member.items, is_nested))
      return false;
    keys.add(member.key);
  }
  return std::ranges::any_of(top.items, [&](const Document& member) {
    return std::ranges::any_of(member.items,
                               [&](const Document& child) { return keys.find(child.text) != no_node; });
  });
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

// The list in {"categories": [...]}, or else the value itself.
const Document& unwrapped(const Document& top) {
  const bool wraps = top.kind == Document::Kind::object && top.items.size() == 1 &&
                     top.items[0].kind == Document::Kind::list &&
                     std::ranges::any_of(top.items[0].items, parent_of_record);
  return wraps ? top.items[0] : top;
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
  } else if (lists_children_by_name(top)) {
    file.description = "; JSON lists of each node's children";
    for (const Document& parent : top.items) {
      file.list.names.add(parent.key);
      for (const Document& child : parent.items) file.list.add(child.text, parent.key);
    }
  } else if (top.find({"graphs", "elements"}) != nullptr || is_json_ld(top) ||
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
