#pragma once

#include <array>

#include <horo/models/pairs/hard_negatives.hpp>
#include <horo/models/pairs/pair_training.hpp>

namespace horo {

/// How examples are made from a graph's pairs. Negatives that are neither hard nor popular are uniform.
struct PairSampling {
  Index negatives = 0;
  /// The share of the negatives that are drawn from the anchor's `rivals`.
  double hard = 0;
  Index hard_pool = 0;
  /// The share drawn in proportion to (how often a node is a positive)^0.75.
  double popular = 0;
  /// The share of the positives that are replaced by one of their own relatives.
  double two_step = 0;
  /// A pair is weighted by (the number of its anchor's relatives)^-balance.
  double balance = 0;

  static std::vector<Option> options();
  static PairSampling from(const Options& options);
};

/// The related pairs of a graph, each with negatives that are not related to its anchor.
class GraphPairs final : public PairSource {
 public:
  /// `pairs` are some or all of the graph's, in rising order, and come in proportion to `weights` if there
  /// are any. Throws if none of them has a negative. The graph must outlive this object.
  GraphPairs(const Graph& graph, std::vector<Edge> pairs, std::vector<double> weights,
             const PairSampling& sampling, Random& random);

  Index start_epoch(const PointSet& points, Index block_size, bool burn_in, Random& random,
                    DataParallel* parallel) override;
  void draw(Index block, Random& random, Examples& examples) const override;

  /// What one epoch leaves for the next.
  Archive save() const;
  void load(const Archive& archive);

 private:
  /// One anchor's relatives, by the low bits of their numbers, which spares nearly every search among them.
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
