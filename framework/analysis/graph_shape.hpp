#pragma once

#include <functional>

#include <horo/framework/analysis/point_set.hpp>
#include <horo/framework/core/random.hpp>
#include <horo/framework/graph/adjacency.hpp>

namespace horo {

/// A random sample of `count` nodes, or all of them if there are no more, in ascending order.
std::vector<Node> sample_of(std::vector<Node> nodes, Index count, Random& random);

/// The mean of |s·distance / hops - 1| over sampled pairs of connected nodes, at the s that minimises it.
double distortion(const PointSet& points, const Adjacency& neighbours, Random& random);

/// Gromov's four-point δ, which is 0 for a tree, over sampled quadruples.
struct Hyperbolicity {
  double largest = 0;
  double mean = 0;
  /// The greatest distance within the sample. δ is at most half of it.
  double diameter = 0;
};

/// Uses hop distances within the largest component.
Hyperbolicity hyperbolicity(const Adjacency& neighbours, Random& random);
Hyperbolicity hyperbolicity(const PointSet& points, Random& random);

}  // namespace horo
