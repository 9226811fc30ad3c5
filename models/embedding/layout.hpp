#pragma once

#include <horo/framework/core/random.hpp>
#include <horo/framework/geometry/manifold.hpp>
#include <horo/framework/graph/named_graph.hpp>

namespace horo {

/// How far from the origin a point may start.
double largest_start_radius(const Manifold& manifold, DType dtype);

/// Starting points that follow a spanning forest of the graph: each node lies a step outward from its parent.
/// The steps are sized from the graph, times `scale`, and shortened as far as is needed to fit the space.
Tensor lay_out_forest(const Graph& graph, const Manifold& manifold, Index dim, DType dtype, double scale,
                      Random& random);

/// Starting points whose distances approximate the hop counts, by pivot MDS (Brandes and Pich 2006), with
/// links about 2·`scale` long. Meshes need this, since they stay folded if they start as a tree.
Tensor lay_out_by_hops(const Graph& graph, const Manifold& manifold, Index dim, DType dtype, double scale,
                       Random& random);

/// Returns `placed`, the points of the graph's first nodes, followed by starting points for the other nodes,
/// each one step from a neighbour. Throws if a node has no path to a placed one.
Tensor lay_out_new_nodes(const Graph& graph, const Tensor& placed, Random& random);

}  // namespace horo
