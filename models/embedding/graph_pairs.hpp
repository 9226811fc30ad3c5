#pragma once

#include <horo/framework/core/weighted_draw.hpp>
#include <horo/framework/graph/graph.hpp>
#include <horo/models/embedding/pair_training.hpp>

namespace horo {

/// How an example's negatives are drawn. Those that are neither near nor popular are uniform.
struct NegativeMix {
  Index count = 50;
  /// The share found a step or two from the anchor's relatives, which are the hardest to tell from them.
  double near = 0;
  /// The share drawn in proportion to (how often a node is a positive)^0.75.
  double popular = 0;

  static std::vector<Option> options();
  static NegativeMix from(const Options& options);
};

/// The related pairs of a graph, each with negatives that are not related to its anchor.
class GraphPairs final : public PairSource {
 public:
  /// `pairs` are some or all of the graph's, and come in proportion to `weights` if there are any. Throws if
  /// none of them has a negative. The graph must outlive this object.
  GraphPairs(const Graph& graph, std::vector<Edge> pairs, std::vector<double> weights,
             const NegativeMix& mix);

  Index start_epoch(Index block_size, bool burn_in, Random& random) override;
  void draw(Index block, Random& random, Examples& examples) const override;

 private:
  /// One anchor's relatives, by the low bits of their numbers, which spares nearly every search among them.
  using Marks = std::array<bool, 4096>;

  void draw_near(Node anchor, std::span<Node> nodes, Random& random) const;
  void replace_relatives(Node anchor, std::span<Node> negatives, Marks& marked, Random& random) const;

  const Adjacency& related_;
  /// Where near negatives are looked for: children in a hierarchy, and neighbours in a network.
  Adjacency onward_;
  std::vector<Edge> pairs_;
  std::vector<double> weights_;
  NegativeMix mix_;
  WeightedDraw popular_;

  std::vector<Edge> order_;
  Index block_size_ = 1;
  bool burn_in_ = false;
};

}  // namespace horo
