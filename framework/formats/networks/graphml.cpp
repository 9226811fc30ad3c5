// GraphML 1.0, with the labels that yEd adds.
#include <cmath>
#include <set>

#include <horo/framework/core/error.hpp>
#include <horo/framework/core/text.hpp>
#include <horo/framework/formats/networks/readers.hpp>
#include <horo/framework/formats/xml.hpp>
#include <horo/framework/io/text/columns.hpp>

namespace horo {
namespace {

class GraphmlReader {
 public:
  GraphmlReader(InputStream& in, const GraphRequest& request)
      : xml_(in), request_(request), file_{{in.path().string(), {}, {}, {}}, "; GraphML"} {}

  GraphFile read() {
    Index graphs = 0;
    for (const pugi::xml_node& element : xml_.root("graphml")) {
      if (local_name(element.name()) == "key") read_key(element);
      if (local_name(element.name()) != "graph") continue;
      if (++graphs > 1) throw InputError("{}: received a second graph, expected one", xml_.where(element));
      file_.is_undirected = std::string_view(element.attribute("edgedefault").value()) == "undirected";
      read_nodes(element);
    }
    choose_weight();
    // An edge may come before its nodes.
    for (const pugi::xml_node& edge : edges_) read_edge(edge);
    if (!unused_.empty()) file_.notes.push_back("attributes not used: " + listed(unused_, 6));
    return std::move(file_);
  }

 private:
  void read_key(const pugi::xml_node& key) {
    const std::string_view owner = key.attribute("for").as_string("all");
    const std::string name = key.attribute("attr.name").value();
    if (owner != "edge" && owner != "graph" && is_one_of(name, {"name", "label"})) {
      label_keys_.insert(key.attribute("id").value());
    } else if (!name.empty()) {
      unused_.push_back(name);
      if (owner != "node" && owner != "graph") edge_keys_.push_back(key);
    }
  }

  void choose_weight() {
    std::vector<std::string> names(edge_keys_.size());
    std::ranges::transform(edge_keys_, names.begin(),
                           [](const pugi::xml_node& key) { return key.attribute("attr.name").value(); });
    const std::optional<Index> chosen = request_.weight_attribute(names, file_.list.source);
    if (!chosen) return;
    weight_key_ = edge_keys_[*chosen].attribute("id").value();
    default_weight_ = parse_number(edge_keys_[*chosen].child("default").text().as_string())
                          .value_or(request_.missing_weight());
    file_.description = fmt::format(", weighted by {}; GraphML", excerpt(names[*chosen]));
    std::erase(unused_, names[*chosen]);
  }

  // A node may hold a graph, whose nodes and edges belong to the whole.
  void read_nodes(const pugi::xml_node& graph) {
    for (const pugi::xml_node& element : graph) {
      const std::string_view name = local_name(element.name());
      if (name == "hyperedge")
        throw InputError("{}: received a hyperedge, expected edges between two nodes", xml_.where(element));
      if (name == "edge") edges_.push_back(element);
      if (name == "node") read_node(element);
      if (name == "node" || name == "edge" || name == "graph") read_nodes(element);
    }
  }

  void read_node(const pugi::xml_node& element) {
    NodeNames& names = file_.list.names;
    const std::string id = element.attribute("id").value();
    if (id.empty() || names.find(id) != no_node)
      throw InputError("{}: received a node with the id {}, expected an id of its own", xml_.where(element),
                       excerpt(id));
    std::string label;
    for (const pugi::xml_node& data : element.children("data")) {
      const auto is_yed_label = [](const pugi::xml_node& inner) {
        return local_name(inner.name()) == "NodeLabel";
      };
      if (label.empty())
        label = (label_keys_.contains(data.attribute("key").value()) ? data : data.find_node(is_yed_label))
                    .text()
                    .get();
    }
    names.set_display_name(names.add(id), label);
  }

  void read_edge(const pugi::xml_node& element) {
    const auto node_at = [&](const char* end) {
      const Node node = file_.list.names.find(element.attribute(end).value());
      if (node != no_node) return node;
      throw InputError("{}: received the {} {}, expected the id of a node", xml_.where(element), end,
                       excerpt(element.attribute(end).value()));
    };
    const pugi::xml_node data = element.find_child_by_attribute("data", "key", weight_key_.c_str());
    file_.add_weighted({node_at("source"), node_at("target")},
                       data.text().empty() ? default_weight_ : parse_number(data.text().get()).value_or(NAN),
                       request_, [&] { return xml_.where(element); });
  }

  XmlFile xml_;
  const GraphRequest& request_;
  GraphFile file_;
  std::vector<pugi::xml_node> edges_, edge_keys_;
  std::set<std::string> label_keys_;
  std::string weight_key_;
  double default_weight_ = 1;
  std::vector<std::string> unused_;
};

}  // namespace

GraphFile read_graphml(InputStream& in, const GraphRequest& request) {
  return GraphmlReader(in, request).read();
}

}  // namespace horo
