#pragma once

#include <horo/models/model.hpp>
#include <horo/models/pairs/graph_pairs.hpp>
#include <horo/models/pairs/pair_training.hpp>

namespace horo {

/// `graph` with the nodes and edges of data.path added. The old nodes keep their numbers.
Graph extended(const Graph& graph, const Options& data, const Log& log);

/// Trains points for the nodes of `graph` that come after those in `placed`, which stay fixed.
Embedding place_new_nodes(const Graph& graph, const Tensor& placed, const PairTraining& training,
                          const PairSampling& sampling, std::uint64_t seed);

}  // namespace horo
