#pragma once

#include <horo/framework/data/tables/table_dataset.hpp>

// Input of which a map would mislead.

namespace horo {

/// In a file of single cells. Their map would show the depth of sequencing.
void warn_of_raw_counts(const TableDataset& data, const Log& log);

/// Of rows so far out that they set the scale of the map. `rows` stand for those of `samples` at `places`.
void warn_of_outliers(const Tensor& rows, std::span<const Index> places, const Samples& samples,
                      const Log& log);

}  // namespace horo
