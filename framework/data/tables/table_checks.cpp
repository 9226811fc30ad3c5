#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <unordered_set>

#include <horo/framework/analysis/statistics.hpp>
#include <horo/framework/core/digest.hpp>
#include <horo/framework/core/error.hpp>
#include <horo/framework/core/text.hpp>
#include <horo/framework/data/tables/table_checks.hpp>
#include <horo/framework/ops/ops.hpp>
#include <horo/framework/ops/shape.hpp>

namespace horo {
namespace {

// What loggers and survey software write for no value. 99 and -1 are real values too often.
bool is_missing_value_code(double value) {
  constexpr std::array codes{99.0,   99.9,    999.0,   999.9,    999.99,   9999.0,
                             9999.9, 32768.0, 99999.0, 999999.0, 9999999.0};
  const double size = std::abs(value);
  return size >= codes.front() && value != codes.front() &&
         std::ranges::any_of(codes, [&](double code) { return std::abs(size - code) < 1e-7 * code; });
}

struct ColumnSummary {
  // Of the values that are no code.
  double least = INFINITY;
  double most = -INFINITY;
  double code = 0;
  Index codes = 0;
  Index first_code_row = 0;
  double previous = -INFINITY;
  bool is_whole = true;
  bool rises = true;

  void add(double value, Index row) {
    rises = rises && value > previous;
    previous = value;
    is_whole = is_whole && value == std::floor(value);
    if (is_missing_value_code(value) && (codes == 0 || value == code)) [[unlikely]] {
      if (codes++ == 0) std::tie(code, first_code_row) = std::pair(value, row);
      return;
    }
    least = std::min(least, value);
    most = std::max(most, value);
  }

  bool has_far_code() const {
    return codes > 0 && most > least && std::max(least - code, code - most) > 3 * (most - least);
  }
  bool varies_by_rounding() const {
    return !is_whole && codes == 0 && most > least &&
           most - least <= 4 * std::numeric_limits<float>::epsilon() * std::abs(most);
  }
};

// As many rows as can be looked at in a moment.
std::vector<Index> rows_to_check(const std::vector<Index>& rows, Index width, Index most_elements) {
  const Index fewest = std::clamp<Index>(10'000'000 / std::max<Index>(width, 1), 1, 200);
  return Random(0, "checks").subset_of(rows, std::max(fewest, most_elements / std::max<Index>(width, 1)));
}

// Whether each value has one class, and the values either repeat a lot or keep each class in one interval.
bool tells_classes(std::vector<std::pair<double, Index>>& values_and_classes, Index classes,
                   Index outside_largest) {
  std::ranges::sort(values_and_classes);
  Index distinct = 1;
  Index changes = 0;
  Index wrong = 0;
  std::vector<Index> run_lengths;
  const auto end_value = [&] {
    wrong +=
        std::accumulate(run_lengths.begin(), run_lengths.end(), Index{0}) - std::ranges::max(run_lengths);
    run_lengths.clear();
  };
  for (std::size_t i = 0; i < values_and_classes.size(); ++i) {
    const bool is_new_value = i > 0 && values_and_classes[i].first != values_and_classes[i - 1].first;
    const bool is_new_class = i > 0 && values_and_classes[i].second != values_and_classes[i - 1].second;
    if (is_new_value) end_value();
    if (run_lengths.empty() || is_new_class) run_lengths.push_back(0);
    ++run_lengths.back();
    distinct += is_new_value ? 1 : 0;
    changes += is_new_class ? 1 : 0;
  }
  end_value();
  const Index slack = outside_largest / 100;
  return wrong <= slack && (changes < classes + 2 * slack || 5 * distinct <= outside_largest);
}

void warn_of_leaking_columns(const std::vector<std::string>& leaks, const Log& log) {
  // If more columns than this each tell the labels, the task is simply easy.
  constexpr std::size_t most_leaks = 2;
  if (leaks.empty() || leaks.size() > most_leaks) return;
  log.warn(
      fmt::format("the labels can be read off {} alone; if that is not known before the label is, leave it "
                  "out with data.ignore",
                  listed(leaks, 2, " or ")));
}

// Such as the logarithm of the target, or the target in another unit.
void warn_of_copied_targets(const TableDataset& dataset, const Log& log) {
  constexpr Index fewest_rows = 20;
  constexpr double least_correlation = 0.9999;
  const FeatureMatrix features = dataset.samples.matrix();
  const std::vector<Index> rows =
      rows_to_check(dataset.split.train, std::max<Index>(features.width(), 400), 400'000);
  if (std::ssize(rows) < fewest_rows) return;
  const Tensor values = features.gather(rows);
  const Tensor targets = gather_rows(dataset.samples.targets, rows);
  std::vector<std::string> leaks;
  for (const TableSchema::FeatureColumn& column : dataset.encoding.schema.feature_columns()) {
    for (Index k = 0; k < targets.width(); ++k) {
      if (std::abs(spearman(take(values, column.first, 1).to_vector(), take(targets, k, 1).to_vector())
                       .value_or(0)) > least_correlation)
        leaks.push_back(excerpt(column.name));
    }
  }
  warn_of_leaking_columns(leaks, log);
}

}  // namespace

void warn_of_categories(const std::string& column, const std::vector<std::string>& categories,
                        const Log& log) {
  constexpr Index fewest_numbers = 5;
  const auto is_word = [](const std::string& category) {
    return !parse_number(category) && !marks_missing_value(category);
  };
  if (const Index numbers = std::ssize(categories) - std::ranges::count_if(categories, is_word);
      numbers >= fewest_numbers && 2 * numbers > std::ssize(categories) && numbers < std::ssize(categories)) {
    log.warn(fmt::format(
        "{} has {} beside words such as {}, and each is taken for a category; replace the words with "
        "numbers, or confirm it with data.categories",
        column, counted(numbers, "different number"), excerpt(*std::ranges::find_if(categories, is_word))));
  }
  const auto names_part = [](const std::string& category) {
    return is_one_of(
        category, {"train", "training", "test", "testing", "val", "valid", "validation", "dev", "holdout"});
  };
  if (categories.size() > 1 && std::ranges::all_of(categories, names_part))
    log.warn(
        fmt::format("{} seems to split the rows, but is taken for a feature, and all rows are split afresh; "
                    "data.test_path takes a file of test rows",
                    column));
}

void warn_of_columns(const Samples& samples, const TableSchema& schema, bool is_sparse, const Log& log) {
  constexpr Index fewest_rising_rows = 10;
  const FeatureMatrix features = samples.matrix();
  std::vector<ColumnSummary> summaries(features.width());
  features.for_each_row(rows_to_check(indices(features.rows()), features.width(), 100'000'000),
                        [&](const auto& values, Index row) {
                          for (std::size_t j = 0; j < values.size(); ++j) summaries[j].add(values[j], row);
                        });
  const std::vector<std::string> names = schema.feature_names();
  std::vector<std::string> ids;
  std::vector<std::string> codes;
  std::vector<std::string> rounded;
  for (const TableSchema::FeatureColumn& each : schema.feature_columns()) {
    if (each.kind != TableSchema::FeatureColumn::Kind::number) continue;
    const Index j = each.first;
    const ColumnSummary& column = summaries[j];
    if (column.rises && column.is_whole && features.rows() >= fewest_rising_rows)
      ids.push_back(excerpt(names[j]));
    if (column.varies_by_rounding()) rounded.push_back(excerpt(names[j]));
    // Counts have a long upper tail.
    if (column.has_far_code() && (column.code < 0 || !is_sparse))
      codes.push_back(fmt::format("{:g} in {} (first in row {})", column.code, excerpt(names[j]),
                                  column.first_code_row + 1));
  }
  // In a file that is sorted by class, rising ids leak the labels.
  if (!ids.empty())
    log.warn(
        fmt::format("{} counts the rows or rises with them, like an id, but is taken for a feature; "
                    "data.names or data.ignore leaves it out",
                    listed(ids, 4)));
  if (!codes.empty())
    log.warn(fmt::format(
        "these may be codes for missing values, but are taken for numbers unless data.missing lists them: {}",
        listed(codes, 4)));
  if (!rounded.empty())
    log.warn(
        fmt::format("constant but for rounding, which scaling may magnify; data.ignore leaves them out: {}",
                    listed(rounded, 6)));
}

void warn_of_leaks(const TableDataset& dataset, const Log& log) {
  if (dataset.encoding.has_label_sets()) return;
  if (dataset.samples.targets.defined()) return warn_of_copied_targets(dataset, log);
  // With fewer rows outside the largest class, a column may tell the classes by luck.
  constexpr Index fewest_rows = 20;
  const FeatureMatrix features = dataset.samples.matrix();
  const std::vector<Index> rows =
      rows_to_check(dataset.split.train, std::max<Index>(features.width(), 400), 2'000'000);
  const std::vector<Index> classes = picked(dataset.encoding.class_numbers(dataset.samples), rows);
  std::vector<Index> sizes(dataset.encoding.classes.size());
  for (const Index label : classes) ++sizes[label];
  const Index outside_largest = std::ssize(rows) - std::ranges::max(sizes);
  if (outside_largest < std::max(fewest_rows, 2 * std::ssize(sizes))) return;

  const std::vector<double> values = features.gather(rows).to_vector();
  std::vector<std::string> leaks;
  std::vector<std::pair<double, Index>> values_and_classes(rows.size());
  for (const auto& [name, first, end, kind, codes] : dataset.encoding.schema.feature_columns()) {
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const auto own = std::span(values).subspan(i * features.width() + first, end - first);
      values_and_classes[i] = {kind != TableSchema::FeatureColumn::Kind::category
                                   ? own[0]
                                   : static_cast<double>(std::ranges::max_element(own) - own.begin()),
                               classes[i]};
    }
    if (tells_classes(values_and_classes, std::ssize(sizes), outside_largest)) leaks.push_back(excerpt(name));
  }
  warn_of_leaking_columns(leaks, log);
}

void warn_of_repeats(const TableDataset& dataset, const Log& log) {
  constexpr Index fewest_repeats = 3;
  // Rows with other targets are other measurements.
  const auto digests_of = [](const Samples& samples, std::span<const Index> rows) {
    std::vector<std::uint64_t> digests = samples.digests(rows);
    for (std::size_t i = 0; i < rows.size() && samples.targets.defined(); ++i)
      digests[i] ^= Digest().add(gather_rows(samples.targets, rows.subspan(i, 1)).bytes()).value();
    return digests;
  };
  const std::vector<std::uint64_t> trained = digests_of(dataset.samples, dataset.split.train);
  const std::unordered_set<std::uint64_t> known(trained.begin(), trained.end());
  const std::optional<Samples>& own_file = dataset.test_samples;
  const std::vector<std::uint64_t> tested = own_file ? digests_of(*own_file, indices(own_file->rows()))
                                                     : digests_of(dataset.samples, dataset.split.test);
  if (const Index repeats =
          std::ranges::count_if(tested, [&](std::uint64_t hash) { return known.contains(hash); });
      repeats > 0) {
    (repeats >= fewest_repeats && 100 * repeats >= std::ssize(tested) ? log.warn : log.note)(
        fmt::format("{} of the {} repeat a training row, so the test scores may be too good",
                    fmt::group_digits(repeats), counted(std::ssize(tested), "test row")));
  } else if (const Index copies = std::ssize(trained) - std::ssize(known);
             copies >= fewest_repeats && 10 * copies >= std::ssize(trained)) {
    log.warn(
        fmt::format("{} of the {} repeat another, which can make the scores too good; remove the repeats",
                    fmt::group_digits(copies), counted(std::ssize(trained), "row")));
  }
}

void warn_of_far_rows(const Samples& samples, const TableEncoding& encoding, const Log& log) {
  if (!encoding.range.defined() || encoding.range.size() == 0) return;
  const Index width = encoding.range.width();
  const std::vector<double> ends = encoding.range.to_vector();
  const std::vector<double> units = encoding.scaler.units().to_vector();
  // A value is far if it is two ranges beyond its column's, and also far beside the widest column as the
  // model sees them. So a rare pixel is not.
  double widest = 0;
  for (Index j = 0; j < width; ++j)
    widest = std::max(widest, units[j] > 0 ? (ends[width + j] - ends[j]) / units[j] : 0);
  Index far_rows = 0;
  std::string first;
  samples.matrix().for_each_row(indices(samples.rows()), [&](const auto& values, Index row) {
    for (Index j = 0; j < width; ++j) {
      const double own = ends[width + j] - ends[j];
      const double margin = std::max(2 * own, widest * units[j] / 2);
      if (units[j] == 0 || std::max(ends[j] - values[j], values[j] - ends[width + j]) <= margin) continue;
      if (far_rows++ == 0)
        first = fmt::format("row {} has {:g} in {}, which was from {:g} to {:g}", row + 1, values[j],
                            excerpt(encoding.schema.feature_names()[j]), ends[j], ends[width + j]);
      break;
    }
  });
  if (far_rows > 0)
    log.warn(fmt::format("{}: {} far outside the training range, where the model's answers mean little: {}",
                         samples.path.string(), counted(far_rows, "row lies", "rows lie"), first));
}

}  // namespace horo
