#include <horo/framework/core/error.hpp>
#include <horo/framework/core/text.hpp>
#include <horo/framework/graph/node_types.hpp>

namespace horo {

NodeTypes::NodeTypes(const std::vector<std::string>& type_of_each_node) {
  for (const std::string& name : type_of_each_node) {
    const Node type = names_.add(name);
    members_.resize(names_.size());
    members_[type].push_back(static_cast<Node>(of_node_.size()));
    of_node_.push_back(type);
  }
}

std::vector<std::string> NodeTypes::name_of_each_node() const {
  std::vector<std::string> all;
  all.reserve(of_node_.size());
  for (const Node type : of_node_) all.push_back(names_[type]);
  return all;
}

Node NodeTypes::find(const std::string& name, const std::string& where) const {
  if (const Node exact = names_.find(name); exact != no_node) return exact;
  const auto found = std::ranges::find(names(), lowercase(name), lowercase);
  if (found != names().end()) return static_cast<Node>(found - names().begin());
  throw InputError("{}: received the type {}, expected one of: {}.{}", where, excerpt(name), listed(names()),
                   suggestion(name, names()));
}

std::map<NodeTypes::Relation, std::vector<Edge>> NodeTypes::by_relation(
    const std::vector<Edge>& edges) const {
  std::map<Relation, std::vector<Edge>> groups;
  for (const Edge& edge : edges) groups[relation_of(edge)].push_back(edge);
  return groups;
}

Archive NodeTypes::save() const {
  Archive archive;
  archive.put_texts("of_each_node", name_of_each_node());
  return archive;
}

}  // namespace horo
