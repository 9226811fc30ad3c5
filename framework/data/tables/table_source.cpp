#include <algorithm>
#include <cmath>
#include <set>
#include <unordered_map>

#include <horo/framework/core/error.hpp>
#include <horo/framework/core/text.hpp>
#include <horo/framework/data/tables/table_checks.hpp>
#include <horo/framework/data/tables/table_source.hpp>

namespace horo {

void respell_whole_numbers(std::vector<std::string>& labels) {
  for (std::string& label : labels) label = respelled_if_whole(label);
}

std::vector<std::string> distinct_labels(const std::vector<std::string>& labels, const Log& log) {
  const std::set<std::string> distinct(labels.begin(), labels.end());
  std::vector<std::string> classes(distinct.begin(), distinct.end());
  std::ranges::stable_sort(classes, {}, [](const std::string& label) {
    const double value = parse_number(label).value_or(NAN);
    return std::isnan(value) ? INFINITY : value;
  });
  std::unordered_map<std::string_view, Index> rows_of;
  for (const std::string& label : labels) ++rows_of[label];
  std::vector<std::string> singletons;
  std::ranges::copy_if(classes, std::back_inserter(singletons),
                       [&](const std::string& label) { return rows_of[label] == 1; });
  if (!singletons.empty())
    log.warn("these labels have one row each, and may be mistyped: " + listed(singletons, 6));

  warn_of_look_alikes("classes", classes, log);
  for (const std::string& label : classes) {
    if (marks_missing_value(label)) {
      log.warn(fmt::format(
          "the label {} is taken for a class; if it means that the label is missing, remove those rows",
          excerpt(label)));
    }
  }
  return classes;
}

void scale_rows(Samples& samples, const Scaler& scaler, const DataContext& context) {
  if (!samples.sparse) {
    samples.features = scaler.apply(samples.features, context.dtype);
    return;
  }
  samples.sparse = FeatureMatrix(
      samples.rows(), samples.sparse->width(),
      [raw = *samples.sparse, held = std::make_shared<const Scaler>(scaler),
       dtype = context.dtype](std::span<const Index> rows) { return held->apply(raw.gather(rows), dtype); });
  if (!context.takes_sparse_rows) samples.make_dense();
}

void scale_new_rows(Samples& samples, const TableEncoding& encoding, const DataContext& context) {
  // Networks overflow float32 on such a value, and no meaningful input comes near it.
  constexpr double largest_scaled = 1e12;
  warn_of_far_rows(samples, encoding, context.log);
  scale_rows(samples, encoding.scaler, context);
  samples.matrix().for_each_row(indices(samples.rows()), [&](const auto& values, Index row) {
    const auto beyond =
        std::ranges::find_if(values, [](double value) { return !(std::abs(value) <= largest_scaled); });
    if (beyond == values.end()) return;
    throw InputError(
        "{}: row {}, {}: received a value that scales to {:g}, expected one within {:g} like those of the "
        "training file",
        samples.path.string(), row + 1, excerpt(encoding.schema.feature_names()[beyond - values.begin()]),
        *beyond, largest_scaled);
  });
}

namespace {

// Null if the setting names a file.
std::unique_ptr<TableFile> table_in_memory(const Options& data, std::string_view key) {
  if (const auto* frame = data.in_memory<Frame>(key)) return TableFile::of(*frame);
  if (const auto* array = data.in_memory<Tensor>(key)) return TableFile::of(*array);
  if (const auto* sparse = data.in_memory<SparseMatrix>(key)) return TableFile::of(*sparse);
  if (data.text(key) != memory_path) return nullptr;
  require_data_file(data, key);
  throw InputError(
      "{}: received a graph, expected a table for this model: a Frame, a Tensor or a SparseMatrix",
      data.where(key));
}

}  // namespace

std::unique_ptr<TableFile> open_table(const Options& data, std::string_view key, const FileFormat& format) {
  if (auto table = table_in_memory(data, key)) return table;
  std::vector<std::string> expected_names = data.texts(data.has("text") ? "text" : "ignore");
  for (const char* column : {"label", "names"}) {
    if (data.has(column)) expected_names.push_back(data.text(column));
  }
  return TableFile::open_as(data.path(key), format, expected_names);
}

Samples read_rows(const TableSchema& schema, const Options& data, std::string_view key,
                  const FileFormat& format, Labels labels, const Log& log) {
  const std::unique_ptr<TableFile> table = table_in_memory(data, key);
  return table ? schema.read(*table, labels, log) : schema.read_as(data.path(key), format, labels, log);
}

std::vector<std::string> read_labels(const Options& data, std::string_view key, const Samples& samples,
                                     const Log& log) {
  const auto* labels = data.in_memory<std::vector<std::string>>(key);
  if (labels == nullptr) return read_label_column(data.path(key), &data, samples, log);
  if (std::ssize(*labels) != samples.rows())
    throw InputError("{}: received {}, expected one for each of {}", data.where(key),
                     counted(std::ssize(*labels), "label"), counted(samples.rows(), "row"));
  if (const auto missing = std::ranges::find(*labels, ""); missing != labels->end())
    throw InputError("{}: row {}: received an empty label, expected a value", data.where(key),
                     missing - labels->begin() + 1);
  return *labels;
}

}  // namespace horo
