#pragma once

#include <horo/framework/data/features/column_sample.hpp>
#include <horo/framework/data/tables/table_dataset.hpp>

// Warnings of tables that would train without complaint, and give a result that misleads.

namespace horo {

/// Of a column of words that holds mostly numbers, or that says which rows are for testing.
void warn_of_categories(const std::string& column, const std::vector<std::string>& categories,
                        const Log& log);
/// Before scaling: of ids among the features, codes for missing values, and columns that vary only by
/// rounding.
void warn_of_columns(const Samples& samples, const TableSchema& schema, bool is_sparse, const Log& log);
/// Of a column that gives the labels away.
void warn_of_leaks(const TableDataset& dataset, const Log& log);
/// Of test rows that repeat training rows or, if there are none, of many repeated rows.
void warn_of_repeats(const TableDataset& dataset, const Log& log);

/// Before scaling: of new rows far outside the range of the training rows.
void warn_of_far_rows(const Samples& samples, const TableEncoding& encoding, const Log& log);

}  // namespace horo
