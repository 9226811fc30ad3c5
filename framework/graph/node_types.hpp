#pragma once

#include <horo/framework/graph/adjacency.hpp>
#include <horo/framework/graph/node_names.hpp>
#include <horo/framework/io/archive.hpp>

namespace horo {

/// The type of each node of a heterogeneous network. Types are numbered in order of first appearance.
class NodeTypes {
 public:
  /// The two types that an edge joins, the lower number first.
  using Relation = std::pair<Node, Node>;

  NodeTypes() = default;
  explicit NodeTypes(const std::vector<std::string>& type_of_each_node);

  Index size() const { return names_.size(); }
  const std::vector<std::string>& names() const { return names_.all(); }
  Node of(Index node) const { return of_node_[node]; }
  const std::vector<Node>& members(Index type) const { return members_[type]; }
  std::vector<std::string> name_of_each_node() const;
  /// The type of that name, in any letter case if none has it exactly. The error starts with `where`.
  Node find(const std::string& name, const std::string& where) const;

  Relation relation_of(Edge edge) const { return std::minmax(of_node_[edge.from], of_node_[edge.to]); }
  /// "paper_author".
  std::string name_of(Relation relation) const {
    return names_[relation.first] + "_" + names_[relation.second];
  }
  std::map<Relation, std::vector<Edge>> by_relation(const std::vector<Edge>& edges) const;

  Archive save() const;
  static NodeTypes load(const Archive& archive) { return NodeTypes(archive.texts("of_each_node")); }

 private:
  NodeNames names_;
  std::vector<Node> of_node_;
  std::vector<std::vector<Node>> members_;
};

}  // namespace horo
