#pragma once

#include <horo/framework/data/tables/table_dataset.hpp>
#include <horo/framework/graph/adjacency.hpp>

namespace horo {

/// Up to `most` of each row's neighbours from data.neighbours, nearest first. No rows of `table` may be held
/// out.
std::vector<std::vector<Node>> read_neighbour_file(const Options& data, const TableDataset& table, Index most,
                                                   const Log& log);

}  // namespace horo
