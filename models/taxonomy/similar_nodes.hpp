#pragma once

#include <horo/framework/graph/adjacency.hpp>
#include <horo/framework/io/archive.hpp>

namespace horo {

/// Rows divided by their lengths, in float32.
Tensor unit_rows(const Tensor& rows);

/// Centres vectors, and evens out their variances halfway on a log scale, so that rare directions count for
/// more in a cosine.
struct Whitening {
  static Whitening of(const Tensor& rows);
  /// The results have unit length.
  Tensor operator()(const Tensor& rows) const;

  Tensor centre;
  Tensor axes;
};

/// A node, and how well it suits.
struct ScoredNode {
  Node node;
  double score;
};

/// The best `count`, best first, with ties in the order of the nodes.
std::vector<ScoredNode> best_of(std::vector<ScoredNode> nodes, Index count);

/// For each of `queries`, the `count` of `nodes` whose rows of `vectors` have the largest products with it.
/// If `selves` is given, a query does not get its own.
std::vector<std::vector<ScoredNode>> most_similar(const Tensor& queries, const Tensor& vectors,
                                                  std::span<const Index> nodes, Index count,
                                                  std::span<const Index> selves = {});

}  // namespace horo
