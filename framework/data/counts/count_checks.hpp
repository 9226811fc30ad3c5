#pragma once

#include <horo/framework/data/counts/count_dataset.hpp>

namespace horo {

/// Refuses values that cannot be raw counts. Warns of fractions, of columns that seem not to be genes, and of
/// rows that seem to be.
void check_counts(const CountTable& table, const Log& log);

}  // namespace horo
