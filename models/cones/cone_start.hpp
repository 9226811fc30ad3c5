#pragma once

#include <horo/framework/core/random.hpp>
#include <horo/framework/graph/adjacency.hpp>
#include <horo/framework/tensor/tensor.hpp>
#include <horo/models/cones/cone.hpp>

// Starting points, in cone coordinates.
namespace horo {

/// Each node lies in the cone of its deepest parent, or in flat space of all of its parents. No hyperbolic
/// point is much further than `largest_radius` from the origin, at c = 1.
Tensor nested_cones(const Cone& cone, const Adjacency& parents, Index dim, double largest_radius,
                    Random& random);

/// All are near each other, with wide cones.
Tensor random_cones(const Cone& cone, Index nodes, Index dim, Random& random);

}  // namespace horo
