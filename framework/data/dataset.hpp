#pragma once

#include <functional>
#include <memory>

#include <horo/framework/config/registry.hpp>
#include <horo/framework/core/log.hpp>
#include <horo/framework/tensor/dtype.hpp>

namespace horo {

/// The data that a source has read and split. A model casts it to the subclass that it needs.
struct Dataset {
  virtual ~Dataset() = default;
  /// For the settings of `train` that are auto; 0 if the source does not say.
  virtual Index training_examples() const { return 0; }

  /// Runs with equal digests saw the same data, and held out the same part of it.
  std::string digest;
  std::string split_digest;
  /// The data.format that the file turned out to have; empty if there is no such file.
  std::string format = {};
};

/// The settings of the run that a data source needs.
struct DataContext {
  std::uint64_t seed = 0;
  DType dtype = DType::float32;
  /// Whether the model trains on labels, so that the source must find some.
  bool needs_labels = false;
  Log log;
  /// Whether the model reads a table through `Samples::matrix`, so that a sparse one can stay sparse.
  bool takes_sparse_rows = false;
  /// Whether the labels are numbers to predict, which a table gives as `Samples::targets`.
  bool needs_numeric_labels = false;
  /// Whether the model does without `Scaler::centres` and `units`, so that scaling need not be linear.
  bool takes_quantile_scaling = false;
  /// Whether a table's columns of words, and those that are left out, are kept to colour pictures with.
  bool keeps_annotations = false;
};

/// The registry's kind for what `data.type` names.
struct DataKind {
  static constexpr const char* name = "data";
  using Factory = std::function<std::unique_ptr<Dataset>(const Options&, const DataContext&)>;
};

/// The option `package`, and a check that the file at `key` exists, whose error names that package.
Option package_option(std::string fallback = Option::unset);
void require_data_file(const Options& data, std::string_view key);

}  // namespace horo
