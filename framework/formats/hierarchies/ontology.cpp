#include <fmt/format.h>

#include <horo/framework/core/text.hpp>
#include <horo/framework/formats/hierarchies/ontology.hpp>

namespace horo {

Ontology::Term& Ontology::term(const std::string& id) {
  const Node node = ids_.add(id);
  terms_.resize(ids_.size());
  return terms_[node];
}

void Ontology::relate(const std::string& id, const std::string& relation, const std::string& target) {
  statements_.emplace_back(Edge{ids_.add(id), ids_.add(target)}, relations_.add(relation));
  terms_.resize(ids_.size());
}

void Ontology::add_to(GraphFile& file, const std::vector<std::string>& names,
                      const GraphRequest& request) const {
  NodeNames& nodes = file.list.names;
  const auto node_of = [&](Node term) {
    const Node node = nodes.add(names[term]);
    nodes.set_display_name(node, terms_[term].name);
    return node;
  };
  for (Node term = 0; term < ids_.size(); ++term) {
    if (terms_[term].is_obsolete) {
      ++file.left_out["obsolete terms"];
    } else if (terms_[term].is_defined) {
      node_of(term);
    }
  }
  const Index defined = nodes.size();
  RelationFilter filter(request, {"is_a"});
  for (const auto& [edge, relation] : statements_) {
    if (terms_[edge.from].is_obsolete || terms_[edge.to].is_obsolete) {
      ++file.left_out["edges of obsolete terms"];
    } else if (filter.keeps(relations_[relation])) {
      file.list.edges.push_back({node_of(edge.from), node_of(edge.to)});
    }
  }
  filter.report(file);
  if (nodes.size() > defined) {
    file.notes.push_back(
        fmt::format("{} that the file refers to but does not define, such as {}, kept as nodes",
                    counted(nodes.size() - defined, "term"), excerpt(nodes[defined])));
  }
}

}  // namespace horo
