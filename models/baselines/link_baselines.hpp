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

/// For a network, the degree product and shared neighbours. For a hierarchy, the number of descendants, and
/// reachability if pairs are held out.
std::vector<LinkHeuristic> link_heuristics(const Graph& graph, bool holds_pairs_out);

/// The points beside those, by `measure`, which is map or auc. They are scored on the test links, or else on
/// those that were trained on.
Baselines link_baselines(const PointSet& points, const GraphDataset& data, std::uint64_t seed,
                         const std::string& measure);

}  // namespace horo
