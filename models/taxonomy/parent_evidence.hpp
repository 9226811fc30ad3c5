#pragma once

#include <horo/models/taxonomy/similar_nodes.hpp>

namespace horo {

/// Possible parents of some things, and what speaks for each.
struct Candidates {
  /// For each thing, up to `ParentEvidence::slots`.
  std::vector<std::vector<Node>> nodes;
  /// [things, slots, ParentEvidence::features], with zeros in the empty slots.
  Tensor features;
};

/// Finds possible parents of a vector among the nodes that resemble it and their ancestors. It works on the
/// CPU.
class ParentEvidence {
 public:
  static constexpr Index slots = 80;
  static constexpr Index features = 24;

  /// `vectors` are rows of unit length, one for each node. Only the `known` nodes are used, and they have all
  /// of the edges.
  ParentEvidence(Tensor vectors, Adjacency parents, std::vector<Index> known);

  /// If the things are the nodes `selves`, each is treated as new: its own edges are left out. Its row of
  /// `also` is then among its candidates.
  Candidates for_vectors(const Tensor& things, std::span<const Index> selves = {},
                         const std::vector<std::vector<Node>>& also = {}) const;

 private:
  class Votes;

  Tensor vectors_;
  Adjacency parents_;
  Adjacency children_;
  std::vector<Index> known_;
  /// For each node, the sum of its children's vectors and the mean of its parents'.
  Tensor child_sums_;
  Tensor parent_means_;
  std::vector<double> leaf_children_;
  /// The mean cosine of each node with its nearest, which is high for a hub.
  std::vector<double> crowding_;
  /// By how much the cosine usually falls from the nearest node to the last one that votes.
  double spread_ = 1;
};

}  // namespace horo
