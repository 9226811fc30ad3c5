#pragma once

#include <horo/framework/analysis/distance_scan.hpp>
#include <horo/framework/metrics/metrics.hpp>

namespace horo {

/// Ranks each anchor's `targets` by their distance from it, by the protocol of Nickel and Kiela (2017). A
/// target's rank is 1 plus the number of nearer nodes that are not `related` to the anchor, and a tie counts
/// a half. Gives `mean_rank`, a mean over pairs, and `map`, a mean over anchors. Every anchor has a target,
/// and `related` includes the targets.
Metrics rank_targets(const PointSet& points, const Adjacency& targets, const Adjacency& related,
                     std::span<const Node> anchors);

}  // namespace horo
