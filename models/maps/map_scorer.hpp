#pragma once

#include <horo/framework/data/frame.hpp>
#include <horo/framework/graph/adjacency.hpp>
#include <horo/framework/metrics/metrics.hpp>

namespace horo {

/// For each row, its nearest others, nearest first.
using NeighbourLists = std::vector<std::vector<Node>>;

/// Exact for a few thousand rows, and approximate beyond.
NeighbourLists nearest_rows(const Tensor& rows, Index count, std::uint64_t seed);
/// The same for other rows, among those.
NeighbourLists nearest_rows(const Tensor& rows, const Tensor& others, Index count, std::uint64_t seed);

/// Says how far to trust a map of some rows, in time that grows about as they do.
class MapScorer {
 public:
  static constexpr Index neighbours = 15;

  /// Without `nearest`, it searches for the neighbours.
  explicit MapScorer(Tensor rows, NeighbourLists nearest = {});

  /// `neighbours_kept`, with an item for each row: the share of its nearest rows that are its nearest points
  /// too. And `distance_correlation`: Spearman's, of the rows' and the points' distances in sampled pairs.
  ItemScores operator()(const Tensor& points) const;

 private:
  Tensor rows_;
  NeighbourLists nearest_;
};

/// The share of the points' nearest that are of another batch, over that share among all points. It is 1 if
/// the batches are mixed, and cannot be if they hold different kinds of rows.
double batch_mixing(const Tensor& points, const std::vector<std::string>& batches);

/// The directions of those scores, and of `reduction_scores`.
MetricDirections map_directions();

/// The column `neighbours_kept` for all rows of a table, of which `scored` have items in `scores`.
Frame trust_of_rows(const ItemScores& scores, std::span<const Index> scored, std::vector<std::string> names);

}  // namespace horo
