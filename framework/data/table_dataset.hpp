#pragma once

#include <horo/framework/data/dataset.hpp>
#include <horo/framework/data/scaler.hpp>
#include <horo/framework/data/split.hpp>
#include <horo/framework/data/table_schema.hpp>

namespace horo {

/// How a table becomes a model's input. It is saved with a run, so that new rows are treated as the old were.
struct TableEncoding {
  TableSchema schema;
  Scaler scaler;
  /// The distinct labels: numbers by value, then words.
  std::vector<std::string> classes;

  /// Reads and scales the file at data.path, with the labels in it or at data.labels.
  Samples read(const Options& data, Labels labels, const DataContext& context) const;
  /// Each row's place in `classes`.
  std::vector<Index> class_numbers(const Samples& samples) const;

  Archive save() const;
  static TableEncoding load(const Archive& archive);
};

/// Rows of features, scaled and split.
struct TableDataset : Dataset {
  TableEncoding encoding;
  Samples samples;
  Split split;
  /// From data.test_path. If it is given, `split.test` is empty.
  std::optional<Samples> test_samples;
};

void register_table_source(Registry& registry);

}  // namespace horo
