#pragma once

#include <horo/framework/data/dataset.hpp>
#include <horo/framework/data/features/scaler.hpp>
#include <horo/framework/data/image_shape.hpp>
#include <horo/framework/data/split.hpp>
#include <horo/framework/data/tables/table_schema.hpp>

namespace horo {

/// What a row without a label has, for a model that does not need one.
inline constexpr std::string_view no_label = "(no label)";

/// How a table becomes a model's input. It is saved with a run, so that new rows are treated as the old were.
struct TableEncoding {
  TableSchema schema;
  Scaler scaler;
  /// The distinct labels: numbers by value, then words. Empty if the labels are numbers to predict.
  std::vector<std::string> classes;
  ImageShape image = {};
  /// [2, features]: the least and the greatest values in the training rows, unscaled. Runs of release 0.1.0
  /// have none.
  Tensor range = {};
  /// If a cell lists several labels, or a path through a hierarchy: what parts them. Otherwise empty.
  std::string label_separator = {};
  std::string level_separator = {};
  /// Whether the scaling was chosen for columns of unlike units. It is not saved.
  bool has_unlike_columns = false;

  /// Whether a row may have several of the `classes`, which `Samples::targets` then marks.
  bool has_label_sets() const { return !label_separator.empty() || schema.has_label_flags(); }

  /// Reads and scales the file at data.path, with the labels in it or at data.labels. If they are required,
  /// rows without one are left out.
  Samples read(const Options& data, Labels labels, const DataContext& context) const;
  /// Each row's index in `classes`.
  std::vector<Index> class_numbers(const Samples& samples) const;
  [[noreturn]] void refuse_label(const Samples& samples, Index row, const std::string& label) const;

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
  /// For generated data: how far apart two rows truly are, along the tree or the surface that made them.
  std::function<double(Index, Index)> true_distance;
  /// If the model asks for them: the columns that are not numeric features, by their headings.
  std::vector<std::pair<std::string, WordColumn>> annotations;

  Index training_examples() const override { return std::ssize(split.train); }
  /// Some rows' features, and their indices in `encoding.classes`.
  std::pair<Tensor, std::vector<Index>> labelled_rows(std::span<const Index> rows) const;
};

/// Reads, splits and scales a file as the source `table` does by default. `label` names the label column.
TableDataset read_table(const Path& path, const std::string& label, std::uint64_t seed = 0,
                        DType dtype = DType::float32);

/// For a data source of your own: declare these options, and hand your rows to `make_table_dataset`, which
/// checks, splits and scales them. New files then have the columns `feature_names`, and `label`.
std::vector<Option> table_options();
std::unique_ptr<TableDataset> make_table_dataset(Samples samples,
                                                 const std::vector<std::string>& feature_names,
                                                 const Options& data, const DataContext& context);

}  // namespace horo
