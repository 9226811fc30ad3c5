#pragma once

#include <horo/framework/data/table_dataset.hpp>

// Internal: the source `table`, and its parts for the other sources that read tables.

namespace horo {

/// The options that name the files and their columns, that split the rows, and that scale them.
std::vector<Option> table_file_options(const std::string& path_fallback);
std::vector<Option> split_options(const std::string& validation_share, const std::string& test_share);
std::vector<Option> scaling_options();

/// A source that has no option `scale` leaves the numbers as they are.
std::unique_ptr<TableDataset> load_table(const Options& data, const DataContext& context);

void register_table_source(Registry& registry);

}  // namespace horo
