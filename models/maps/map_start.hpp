#pragma once

#include <horo/models/maps/map_objective.hpp>

// Where a map's points start, as vectors [rows, dim] whose root mean squared length is 1.

namespace horo {

Tensor principal_start(const NeighbourGraph& graph, Index dim, Random& random);
/// The leading eigenvectors of the normalised adjacency (Belkin and Niyogi 2003), approximately.
Tensor spectral_start(const NeighbourGraph& graph, Index dim, Random& random);

/// Points for new rows, each at a mode of the points of its `nearest`. `is_copy` marks those that equal their
/// first, and take its point.
Tensor place_among(const Tensor& points, const NeighbourLists& nearest, const std::vector<bool>& is_copy);

}  // namespace horo
