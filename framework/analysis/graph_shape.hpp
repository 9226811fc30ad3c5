#pragma once

#include <functional>

#include <horo/framework/analysis/point_set.hpp>
#include <horo/framework/core/random.hpp>
#include <horo/framework/graph/adjacency.hpp>

namespace horo {

/// `count` of the nodes, or all if there are no more, in rising order.
std::vector<Node> sample_of(std::vector<Node> nodes, Index count, Random& random);

/// The mean of |s·distance / hops - 1| over sampled pairs of connected nodes, at the scale s that makes it
/// least.
double distortion(const PointSet& points, const Adjacency& neighbours, Random& random);

/// Gromov's four-point δ, which is 0 for a tree, over sampled quadruples.
struct Hyperbolicity {
  double largest = 0;
  double mean = 0;
  /// The greatest distance within the sample. δ is at most half of it.
  double diameter = 0;
};

/// Of hops within the largest component.
Hyperbolicity hyperbolicity(const Adjacency& neighbours, Random& random);
Hyperbolicity hyperbolicity(const PointSet& points, Random& random);

}  // namespace horo
