#pragma once

#include <horo/framework/metrics/link_scores.hpp>
#include <horo/models/baseline.hpp>

namespace horo {

/// A plain score of pairs of nodes, from the training graph alone.
struct LinkHeuristic {
  std::string name;
  std::string method;
  PairScore score;
};

/// The degree product and shared neighbours, unless the graph is a closure. For a closure, or for a hierarchy
/// that holds pairs out, the number of descendants. For held-out pairs, reachability too, and for held-out
/// edges the parents of siblings.
std::vector<LinkHeuristic> link_heuristics(const GraphDataset& data);

/// "test_" if there are test links, or else "val_", or else nothing for the links that were trained on.
std::string prefix_of_scored_links(const GraphDataset& data);

/// `combined_map` of the test links, with its items, and the limit that its LinkScorer's anchors had.
struct CombinedRanks {
  ItemScores scores;
  double most_distances;
};

/// The points beside the heuristics on those links, by `measure`, which is map or auc. With `combined` they
/// are compared by combined_map, and a heuristic's is its map.
Baselines link_baselines(const PointSet& points, const GraphDataset& data, std::uint64_t seed,
                         const std::string& measure,
                         const std::optional<CombinedRanks>& combined = std::nullopt);

}  // namespace horo
