#pragma once

#include <array>

#include <horo/models/pairs/hard_negatives.hpp>
#include <horo/models/pairs/pair_training.hpp>

namespace horo {

/// How examples are made from a graph's pairs. Negatives that are neither hard nor popular are uniform.
struct PairSampling {
  Index negatives = 0;
  /// The fraction of the negatives that are drawn from the anchor's `hard_pool` hard negatives.
  double hard = 0;
  Index hard_pool = 0;
  /// The fraction drawn in proportion to (how often a node is a positive)^0.75.
  double popular = 0;
  /// The fraction of the positives that are replaced by one of their own relatives.
  double two_step = 0;
  /// A pair is weighted by (the number of its anchor's relatives)^-balance.
  double balance = 0;

  static std::vector<Option> options();
  static PairSampling from(const Options& options);
};

/// The related pairs of a graph, each with negatives that are not related to its anchor.
class GraphPairs final : public PairSource {
 public:
  /// `pairs` are some or all of the graph's pairs, sorted. They are drawn in proportion to `weights`, if
  /// given. Throws if none of them has a negative. The graph must outlive this object.
  GraphPairs(const Graph& graph, std::vector<Edge> pairs, std::vector<double> weights,
             const PairSampling& sampling, Random& random);

  Index start_epoch(const PointSet& points, Index block_size, bool burn_in, Random& random,
                    DataParallel* parallel) override;
  void draw(Index block, Random& random, Examples& examples) const override;

  /// The state that carries over between epochs.
  Archive save() const;
  void load(const Archive& archive);

 private:
  /// A filter of an anchor's relatives, indexed by the low bits of node numbers, which avoids most searches.
  using Marks = std::array<bool, 4096>;

  void replace_relatives(Node anchor, std::span<Node> negatives, Marks& marked, Random& random) const;

  const Adjacency& related_;
  std::vector<Edge> pairs_;
  std::optional<WeightedDraw> by_weight_;
  PairSampling sampling_;
  WeightedDraw popular_;
  std::optional<HardNegatives> hard_negatives_;

  std::vector<Edge> order_;
  Index block_size_ = 1;
  bool burn_in_ = false;
};

}  // namespace horo
