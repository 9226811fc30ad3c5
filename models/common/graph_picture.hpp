#pragma once

#include <horo/framework/data/graphs/graph_dataset.hpp>
#include <horo/models/picture.hpp>

namespace horo {

/// The nodes and their direct edges, coloured by label, or else by a hierarchy's largest branches.
Picture graph_picture(const GraphDataset& data, const Embedding& embedding);

}  // namespace horo
