#pragma once

#include <horo/framework/data/counts/count_dataset.hpp>

namespace horo {

/// Counts of 500 genes in cells on a tree. Along each branch a tenth of the genes rise or fall. Each of two
/// batches has its own depth, and shifts every gene. The annotations are `batch` and `time`.
CountTable simulate_cells(Index cells);

}  // namespace horo
