#pragma once

#include <horo/framework/data/tables/table_dataset.hpp>

// Internal: how a table's scaling is chosen, fitted and applied.

namespace horo {

std::vector<Option> scaling_options();

/// Fits the scaler on the training rows and scales all rows. A source that has no option `scale` leaves the
/// numbers as they are.
void fit_scaling(TableDataset& dataset, const Options& data, const DataContext& context);
/// Scales rows as the training rows were, and refuses a value that is far beyond those.
void scale_new_rows(Samples& samples, const TableEncoding& encoding, const DataContext& context);

}  // namespace horo
