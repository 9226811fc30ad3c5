#pragma once

#include <horo/models/pairs/hard_negatives.hpp>
#include <horo/models/pairs/pair_order.hpp>
#include <horo/models/pairs/pair_sampling.hpp>
#include <horo/models/pairs/pair_training.hpp>

namespace horo {

/// The related pairs of a graph, each with negatives that are not related to its anchor.
class GraphPairs final : public PairSource {
 public:
  /// All of the graph's pairs. They are drawn in proportion to `weights`, if given. Throws if none of them
  /// has a negative. The graph must outlive this object.
  GraphPairs(const Graph& graph, std::vector<double> weights, const PairSampling& sampling, Random& random);
  /// The same for some of its pairs, sorted.
  GraphPairs(const Graph& graph, std::vector<Edge> pairs, std::vector<double> weights,
             const PairSampling& sampling, Random& random);

  Index start_epoch(const PointSet& points, Index block_size, bool burn_in, Random& random,
                    DataParallel* parallel) override;
  void draw(Index block, Random& random, Examples& examples) const override;
  DrawnBlocks draw_for(kernels::Launch& on, Index first, Index count, std::uint64_t seed) const override;
  Index negatives() const override { return sampling_.negatives; }

  /// The state that carries over between epochs.
  Archive save() const;
  void load(const Archive& archive);

 private:
  GraphPairs(const Graph& graph, std::unique_ptr<PairOrder> order, const PairSampling& sampling,
             Random& random);
  kernels::ExampleSampler sampler_for(kernels::Launch& on) const;
  std::vector<Edge> pairs_of(Index first_block, Index blocks) const;

  const Adjacency& related_;
  std::unique_ptr<PairOrder> order_;
  PairSampling sampling_;
  WeightedDraw popular_;
  std::optional<HardNegatives> hard_negatives_;
  kernels::UploadCache uploaded_;

  Index block_size_ = 1;
  bool burn_in_ = false;
};

}  // namespace horo
