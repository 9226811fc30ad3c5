#pragma once

#include <memory>

#include <horo/framework/core/random.hpp>
#include <horo/framework/graph/adjacency.hpp>

namespace horo {

/// Which related pairs an epoch takes, and in what order. A pair whose anchor is related to every node has no
/// negatives, and is left out.
class PairOrder {
 public:
  virtual ~PairOrder() = default;

  /// The number of pairs in an epoch.
  virtual Index size() const = 0;
  /// The nodes that the pairs start at, in ascending order.
  virtual std::vector<Node> anchors() const = 0;
  virtual void start_epoch(Random& random) = 0;
  /// Fills `pairs` with the epoch's, from position `first` on.
  virtual void copy(Index first, std::span<Edge> pairs) const = 0;
};

// In both of these, a pair is also weighted by (its anchor's degree)^-balance, and `related` must outlive the
// result.

/// Each of the sorted `pairs` once or, with weights, as many draws.
std::unique_ptr<PairOrder> shuffled_pairs(const Adjacency& related, std::vector<Edge> pairs,
                                          std::vector<double> weights, double balance);

/// As many draws as there are pairs, each of a node and then of one of its relatives. It keeps no list of
/// pairs.
std::unique_ptr<PairOrder> sampled_pairs(const Adjacency& related, double balance);

}  // namespace horo
