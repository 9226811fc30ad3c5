#pragma once

#include <horo/framework/data/tables/table_dataset.hpp>
#include <horo/framework/data/tables/table_labels.hpp>
#include <horo/framework/data/tables/table_scaling.hpp>
#include <horo/framework/data/tables/table_split.hpp>

// Internal: the source `table`, and its parts for the other sources that read tables.

namespace horo {

/// The options that name the files and their columns, and those that say how cells are understood. A source
/// without the latter takes no gaps.
std::vector<Option> table_file_options(const std::string& path_fallback);
std::vector<Option> cell_options();

// Each of these reads what the setting `key` gives: a file, or data in memory.

/// A training table, whose columns the options `label`, `names` and `ignore` may name.
std::unique_ptr<TableFile> open_table(const Options& data, std::string_view key, const FileFormat& format);
/// New rows, in the columns of the training table. They are not scaled.
Samples read_rows(const TableSchema& schema, const Options& data, std::string_view key,
                  const FileFormat& format, Labels labels, const Log& log);
/// One label for each of `samples`.
std::vector<std::string> read_labels(const Options& data, std::string_view key, const Samples& samples,
                                     const Log& log);

/// `data`, with the column of the table that heads the ids in the file of labels as its `names`, if there is
/// one.
Options with_ids_of_labels(const Options& data, const TableFile& table);
/// As `read_label_file`, from the column data.label if `data` is given and has one.
std::vector<std::string> read_label_column(const Path& path, const Options* data, const Samples& samples,
                                           const Log& log);

/// Reads, splits, encodes and scales.
std::unique_ptr<TableDataset> load_table(const Options& data, const DataContext& context);
/// The same for rows that need no reading or checking.
std::unique_ptr<TableDataset> split_table(Samples samples, const TableSchema& schema, const Options& data,
                                          const DataContext& context);

void register_table_source(Registry& registry);

}  // namespace horo
