#pragma once

#include <horo/framework/core/random.hpp>
#include <horo/framework/geometry/manifold.hpp>
#include <horo/framework/graph/length_graph.hpp>

namespace horo {

/// The middle of a long shortest path that is found by searching from `start`. In a tree it is the centre.
Node central_node(const LengthGraph& graph, Node start);

/// Sarkar's construction (2011; Sala et al. 2018 beyond two dimensions) for a tree of shortest paths. Each
/// edge gets its length times `stretch`, and the edges at a node lead as far apart as they can. The result is
/// float64, with the root and any node without a path at the origin.
Tensor sarkar_points(const LengthGraph::Paths& tree, const Manifold& space, Index dim, double stretch,
                     Random& random);

}  // namespace horo
