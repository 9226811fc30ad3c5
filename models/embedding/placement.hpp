#pragma once

#include <horo/models/model.hpp>
#include <horo/models/pairs/graph_pairs.hpp>
#include <horo/models/pairs/pair_training.hpp>

namespace horo {

/// Trains points for the nodes of `graph` that come after those in `placed`, which stay fixed.
Embedding place_new_nodes(const Graph& graph, const Tensor& placed, const PairTraining& training,
                          const PairSampling& sampling, std::uint64_t seed);

}  // namespace horo
