#include <algorithm>
#include <cmath>
#include <set>
#include <unordered_map>
#include <utility>

#include <fmt/ranges.h>

#include <horo/framework/analysis/statistics.hpp>
#include <horo/framework/core/error.hpp>
#include <horo/framework/core/text.hpp>
#include <horo/framework/data/tables/raw_table.hpp>
#include <horo/framework/data/tables/table_dataset.hpp>
#include <horo/framework/data/tables/table_labels.hpp>
#include <horo/framework/ops/ops.hpp>

namespace horo {
namespace {

// A list may be in brackets and quotes, as pandas writes one.
std::vector<std::string> labels_in(std::string_view cell, std::string_view separator) {
  if (cell.starts_with('[') && cell.ends_with(']')) cell = cell.substr(1, cell.size() - 2);
  std::vector<std::string> labels;
  for (std::string_view part : split_on(cell, separator)) {
    if (part.size() > 2 && part.front() == part.back() && (part.front() == '\'' || part.front() == '"'))
      part = part.substr(1, part.size() - 2);
    labels.push_back(respelled_if_whole(std::string(part)));
  }
  return labels;
}

// R writes FALSE where pandas writes False.
void respell_as_classes(std::vector<std::string>& labels, const std::vector<std::string>& classes) {
  std::unordered_map<std::string, const std::string*> by_lowercase;
  for (const std::string& known : classes) {
    if (const auto [entry, is_new] = by_lowercase.emplace(lowercase(known), &known); !is_new)
      entry->second = nullptr;
  }
  if (classes.empty()) return;
  for (std::string& label : labels) {
    if (const auto found = by_lowercase.find(lowercase(label));
        found != by_lowercase.end() && found->second != nullptr)
      label = *found->second;
  }
}

}  // namespace

std::vector<Option> label_options() {
  return {{"label_separator", type::text(), Option::unset,
           "If a cell lists several labels of its row: what parts them."},
          {"level_separator", type::text(), Option::unset,
           "If each label is a path through a hierarchy, from coarse to fine: what parts its levels."},
          {"hierarchy", type::path(), Option::unset,
           "In place of that: a hierarchy that has the labels among its nodes, as `child, parent` rows or in "
           "another format."}};
}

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

void normalise_labels(Samples& samples, const TableEncoding& encoding, const DataContext& context) {
  if (!context.needs_numeric_labels || samples.labels.empty()) {
    respell_whole_numbers(samples.labels);
    if (!encoding.schema.cell_rules().is_strict) respell_as_classes(samples.labels, encoding.classes);
    if (encoding.level_separator.empty()) return;
    for (std::string& label : samples.labels)
      label =
          fmt::format("{}", fmt::join(split_on(label, encoding.level_separator), encoding.level_separator));
    return;
  }
  RawTable labels{{.path = "the labels", .features = {}, .names = {}, .labels = {}}};
  labels.words[0] = {WordColumnBuilder::of(std::exchange(samples.labels, {})), "data.labels"};
  samples.targets = Tensor({samples.rows(), 1}, labels.numbers_in(0, encoding.schema.cell_rules()));
}

std::vector<Index> rows_with_labels(const Samples& samples, const TableEncoding& encoding, const Log& log) {
  const CellRules& rules = encoding.schema.cell_rules();
  const std::vector<double> totals =
      samples.targets.defined() ? sum(samples.targets, 1).to_vector() : std::vector<double>();
  const auto lacks_label = [&](Index row) {
    return totals.empty() ? !rules.is_strict && rules.missing.among_words(samples.labels[row])
                          : std::isnan(totals[row]);
  };
  std::vector<Index> rows = indices(samples.rows());
  const auto first = std::ranges::find_if(rows, lacks_label);
  if (first == rows.end()) return rows;
  const Index first_row = *first;
  std::set<std::string> spellings;
  for (const Index row : rows) {
    if (totals.empty() && lacks_label(row) && !samples.labels[row].empty())
      spellings.insert(excerpt(samples.labels[row]));
  }
  const auto left_out = static_cast<Index>(std::erase_if(rows, lacks_label));
  if (rows.empty())
    throw InputError("{}: received no label in any row, expected some", samples.path.string());
  log.warn(fmt::format("{}: {} no label and {} left out, the first being row {}{}", samples.path.string(),
                       counted(left_out, "row has", "rows have"), left_out == 1 ? "is" : "are", first_row + 1,
                       !encoding.label_separator.empty() ? "; write [] for a row that has none of the labels"
                       : spellings.empty()
                           ? ""
                           : fmt::format("; if {} is a class, set data.missing=[]",
                                         listed({spellings.begin(), spellings.end()}, 4, " or "))));
  return rows;
}

void name_missing_labels(Samples& samples, const TableSchema& schema) {
  const CellRules& rules = schema.cell_rules();
  if (!rules.is_strict)
    std::ranges::replace_if(
        samples.labels, [&](const std::string& label) { return rules.missing.among_words(label); },
        std::string(no_label));
}

void fit_classes(TableEncoding& encoding, const Samples& samples, std::span<const Index> rows,
                 const DataContext& context) {
  if (encoding.schema.has_label_flags() && context.needs_labels)
    encoding.classes = encoding.schema.label_names();
  if (samples.labels.empty()) return;
  std::vector<std::string> labels;
  for (const Index row : rows) {
    if (encoding.label_separator.empty()) {
      labels.push_back(samples.labels[row]);
    } else {
      std::ranges::move(labels_in(samples.labels[row], encoding.label_separator), std::back_inserter(labels));
    }
  }
  const auto has_separator = [&](const std::string& cell) {
    return cell.find(encoding.label_separator) != std::string::npos;
  };
  if (std::ranges::none_of(samples.labels, has_separator))
    context.log.warn(
        fmt::format("no row has several labels, since no cell such as {} has the data.label_separator {}",
                    excerpt(samples.labels.front()), excerpt(encoding.label_separator)));
  encoding.classes = distinct_labels(labels, context.log);
}

void mark_label_sets(Samples& samples, const TableEncoding& encoding) {
  if (encoding.label_separator.empty() || samples.labels.empty()) return;
  std::unordered_map<std::string_view, Index> number_of;
  for (const std::string& label : encoding.classes) number_of.emplace(label, std::ssize(number_of));
  samples.targets = Tensor::zeros({samples.rows(), std::ssize(encoding.classes)}, DType::float64);
  for (Index row = 0; row < samples.rows(); ++row) {
    for (const std::string& label : labels_in(samples.labels[row], encoding.label_separator)) {
      const auto found = number_of.find(label);
      if (found == number_of.end()) encoding.refuse_label(samples, row, label);
      samples.targets.set(row * samples.targets.width() + found->second, 1);
    }
  }
}

std::vector<Index> strata_of(const Samples& samples, std::span<const Index> rows,
                             const TableEncoding& encoding) {
  Samples chosen{samples.path,
                 Tensor::empty({std::ssize(rows), 0}, DType::float64),
                 {},
                 samples.labels.empty() ? samples.labels : picked(samples.labels, rows)};
  if (samples.targets.defined()) chosen.targets = gather_rows(samples.targets, rows);
  mark_label_sets(chosen, encoding);
  if (!chosen.targets.defined()) return encoding.class_numbers(chosen);
  if (encoding.has_label_sets()) return argmax(chosen.targets / (sum(chosen.targets, 0) + 1));
  const double strata = std::clamp(std::floor(static_cast<double>(rows.size()) / 20), 1.0, 10.0);
  std::vector<Index> deciles;
  for (const double rank : ranks_of(take(chosen.targets, 0, 1).to_vector()))
    deciles.push_back(static_cast<Index>(strata * (rank - 1) / static_cast<double>(rows.size())));
  return deciles;
}

}  // namespace horo
