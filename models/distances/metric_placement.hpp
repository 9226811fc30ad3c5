#pragma once

#include <horo/framework/data/graphs/metric_dataset.hpp>

namespace horo {

/// Points for the nodes of `graph` that follow those of `placed`, which stay where they are. A distance
/// between points, times `scale`, is a length of the graph. Throws if a new node has no path to a placed one.
Tensor place_by_distances(const LengthGraph& graph, const NodeNames& names, const Tensor& placed,
                          double scale, std::uint64_t seed);

}  // namespace horo
