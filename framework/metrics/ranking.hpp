#pragma once

#include <horo/framework/analysis/distance_scan.hpp>
#include <horo/framework/metrics/metrics.hpp>

namespace horo {

/// A score of pairs of nodes that needs no points. A higher one counts as nearer.
struct PairScore {
  std::function<double(Edge)> of_pair;
  /// Gives an anchor's score with each node. The scores start at 0.
  std::function<void(Node, std::span<double>)> of_anchor;

  /// The negated scores.
  std::vector<double> distances(std::span<const Edge> pairs) const;
};

/// Ranks each anchor's `targets` by their distance from it, by the protocol of Nickel and Kiela (2017). A
/// target's rank is 1 plus the number of nearer nodes that are not `related` to the anchor, and a tie counts
/// a half. Gives `mean_rank`, a mean over pairs, and `map`, a mean over anchors. Every anchor has a target,
/// and `related` includes the targets. Each anchor has the items `map` and `anchor_mean_rank`.
ItemScores rank_targets(const PointSet& points, const Adjacency& targets, const Adjacency& related,
                        std::span<const Node> anchors);
ItemScores rank_targets(const PairScore& score, const Adjacency& targets, const Adjacency& related,
                        std::span<const Node> anchors);

}  // namespace horo
