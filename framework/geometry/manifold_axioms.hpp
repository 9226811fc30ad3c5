#pragma once

#include <string>
#include <vector>

#include <horo/framework/geometry/manifold.hpp>

namespace horo {

/// The random points that the axioms are checked on.
struct AxiomTrial {
  DType dtype = DType::float64;
  Index dim = 3;
  /// Points lie up to this far from the origin. The origin itself and equal points are always among them.
  double radius = 2;
  /// The largest error allowed, as a distance or relative to the size of a vector.
  double tolerance = 1e-10;
  std::uint64_t seed = 0;
};

/// Checks the axioms that manifold.hpp states on random points, and describes each one that is broken.
std::vector<std::string> broken_axioms(const Manifold& manifold, const AxiomTrial& trial);

/// `count` points in random directions, at distances up to `radius` from the origin.
Tensor random_points(const Manifold& manifold, Index count, Index dim, double radius, Random& random,
                     DType dtype);

}  // namespace horo
