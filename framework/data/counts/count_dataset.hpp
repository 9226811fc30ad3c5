#pragma once

#include <horo/framework/data/tables/table_dataset.hpp>

namespace horo {

/// Raw counts of all the genes of a file, with a row for each cell.
struct CountTable {
  Samples samples;
  std::vector<std::string> genes;
  /// Each cell's batch; empty if there are none.
  std::vector<std::string> batches = {};
  std::vector<std::pair<std::string, WordColumn>> annotations = {};
  std::string format = {};

  /// From data.path. `batch_columns` together name a cell's batch. Unless it `needs_batches`, it may lack
  /// them.
  static CountTable read(const Options& data, const std::vector<std::string>& batch_columns, const Log& log,
                         bool needs_batches);
};

/// What a model of counts takes from a file. It is saved with a run, so that new cells are read alike.
struct CountColumns {
  std::vector<std::string> genes;
  std::vector<std::string> batches;
  std::vector<std::string> batch_columns;

  /// Sparse rows: the counts of `genes`, and then a 1 for the cell's batch. Genes are matched by name. One
  /// that the table lacks counts 0, and a new batch has no 1.
  Samples select(const CountTable& table, DType dtype, const Log& log) const;
  Archive save() const;
  static CountColumns load(const Archive& archive);
};

/// Its samples are those of `columns.select`, and are not scaled.
struct CountDataset : TableDataset {
  CountTable table;
  CountColumns columns;
  /// Those of the table, the most variable first.
  std::vector<Index> genes_by_variance;
};

/// Those that data.batch names.
inline std::vector<std::string> batch_columns_of(const Options& data) {
  return data.has("batch") ? data.texts("batch") : std::vector<std::string>();
}

/// Part of `standard_registry`.
void register_count_sources(Registry& registry);

}  // namespace horo
