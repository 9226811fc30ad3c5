#pragma once

#include <horo/framework/config/options.hpp>
#include <horo/framework/core/random.hpp>
#include <horo/framework/graph/node_types.hpp>

namespace horo {

/// Random walks on a typed graph. A step's cost grows with the number of neighbour types, not the degree.
class Walker {
 public:
  enum class Kind : std::uint8_t {
    /// Wang et al. 2021: picks a type in proportion to exp(-its count so far), then a neighbour of that type.
    self_guided,
    uniform,
    /// Cycles through the types in a fixed order (Dong, Chawla and Swami 2017).
    meta_path
  };

  static std::vector<Option> options();
  /// The graph and its types must outlive this object. `meta_path` omits the final repeat of its first type.
  Walker(const Adjacency& graph, const NodeTypes& types, Kind kind, std::vector<Node> meta_path = {});
  /// Throws if a meta-path names a type or a relation that the graph lacks.
  static Walker from(const Options& options, const Adjacency& graph, const NodeTypes& types);

  /// The nodes from which a walk can take a step.
  std::vector<Node> starts() const;
  /// Fills `walk` with `length` nodes, or fewer if a meta-path comes to a dead end. `counts` is scratch space
  /// with one entry for each type, all zero before and after the call.
  void walk(Node start, Index length, Random& random, std::vector<Index>& counts,
            std::vector<Node>& walk) const;
  Node self_guided_step(Node node, const std::vector<Index>& counts, Random& random) const;

 private:
  /// The neighbours of one node that have one type.
  struct Group {
    Node type;
    Node size;
    Index first;
  };

  std::span<const Group> groups_of(Node node) const {
    return std::span(groups_).subspan(first_group_[node], first_group_[node + 1] - first_group_[node]);
  }
  Node any_in(const Group& group, Random& random) const {
    return by_type_[group.first + random.below(group.size)];
  }
  /// `no_node` if it has no neighbour of that type.
  Node step_to_type(Node node, Node type, Random& random) const;
  Index position_in_path(Node node) const;

  const Adjacency& graph_;
  const NodeTypes& types_;
  Kind kind_;
  std::vector<Node> meta_path_;
  std::vector<Node> by_type_;
  std::vector<Group> groups_;
  std::vector<Index> first_group_{0};
};

}  // namespace horo
