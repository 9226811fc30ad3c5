// How TableSchema reads a file's cells, and takes the names and labels from them.
#include <algorithm>
#include <cmath>

#include <horo/framework/core/error.hpp>
#include <horo/framework/core/text.hpp>
#include <horo/framework/data/tables/built_in_table.hpp>
#include <horo/framework/data/tables/raw_table.hpp>

namespace horo {
namespace {

void mark_codes_as_gaps(const Tensor& numbers, const std::vector<double>& codes) {
  dispatch(numbers.dtype(), [&]<class T>() {
    if constexpr (std::is_floating_point_v<T>) {
      for (const double code : codes)
        std::ranges::replace(numbers.values<T>(), static_cast<T>(code), static_cast<T>(NAN));
    }
  });
}

Tensor matrix_of_columns(const std::vector<std::vector<double>>& columns) {
  const Tensor matrix = Tensor::empty({std::ssize(columns.front()), std::ssize(columns)}, DType::float64);
  auto* out = matrix.data<double>();
  for (Index row = 0; row < matrix.rows(); ++row) {
    for (const std::vector<double>& column : columns) *out++ = column[row];
  }
  return matrix;
}

// A row's path ends at its first gap, so that it can name an inner node.
std::vector<std::string> joined_levels(const std::map<Index, ColumnOfWords>& levels) {
  std::vector<std::string> paths(levels.begin()->second.cells.rows());
  for (Index row = 0; row < std::ssize(paths); ++row) {
    bool has_ended = false;
    for (const auto& [depth, level] : levels) {
      const bool is_gap = level.rules.missing.among_words(level.cells[row]);
      if (has_ended && !is_gap)
        throw InputError(
            "{}: {}: received {} below a level without a label, expected the columns of data.label from "
            "coarse to fine",
            level.location(row), level.title, excerpt(level.cells[row]));
      has_ended = is_gap;
      if (!is_gap)
        paths[row]
            .append(paths[row].empty() ? "" : TableSchema::level_separator)
            .append(respelled_if_whole(level.cells[row]));
    }
  }
  return paths;
}

[[noreturn]] void refuse_empty_cell(const std::string& where, bool is_label) {
  throw InputError(
      "{}: received an empty cell, expected a {}", where,
      is_label ? "label" : "name for the row; fill it, or leave the column out with data.ignore");
}

}  // namespace

ColumnOfWords RawTable::column(Index index, const CellRules& rules) const {
  return {words.at(index).cells, rules, words.at(index).title,
          [this](Index row) { return row_location(samples.path, lines, row); }};
}

std::vector<double> RawTable::numbers_in(Index index, const CellRules& rules, std::string_view advice) const {
  constexpr std::size_t first_words = 200;
  const ColumnOfWords given = column(index, rules);
  const std::span all(given.cells.words);
  NumberParser parser(all.first(std::min(all.size(), first_words)), has_decimal_comma);
  std::vector<double> values =
      given.parsed(std::ref(parser), "a finite number, or a gap as in data.missing" + std::string(advice));
  for (const double code : rules.missing.codes()) std::ranges::replace(values, code, NAN);
  return given.at_rows(values, indices(given.cells.rows()));
}

RawTable TableSchema::read_cells(TableFile& file, const ColumnMap& file_columns,
                                 const std::vector<Index>& also_as_words) const {
  std::vector<Index> numeric;
  std::vector<Index> of_words;
  for (Index j = 0; j < std::ssize(columns_); ++j) {
    const Role role = columns_[j].role;
    if (role == Role::number) numeric.push_back(file_columns[j]);
    if (file_columns[j] != absent &&
        ((role != Role::number && role != Role::ignored) || std::ranges::count(also_as_words, j) > 0))
      of_words.push_back(j);
  }
  TableColumns cells =
      file.read_columns(numeric, picked(file_columns, of_words), rules_ ? &rules_->missing : nullptr);
  if (rules_ && !cells.sparse) mark_codes_as_gaps(cells.numbers, rules_->missing.codes());
  RawTable table{{file.path(), cells.numbers, {}, {}, cells.sparse, file.row_shape()},
                 {},
                 std::move(cells.lines),
                 file.has_decimal_comma()};
  for (std::size_t i = 0; i < of_words.size(); ++i) {
    const Index column = file_columns[of_words[i]];
    if (!rules_ && columns_[of_words[i]].has_encoder())
      require_no_empty_cell(file, column, cells.words[i], table.lines);
    table.words[of_words[i]] = {std::move(cells.words[i]), file.column_title(column)};
  }
  if (!names_rows() || file_columns[find(Role::row_name)] == absent || file.format().empty())
    table.samples.names = file.row_names();
  return table;
}

void TableSchema::take_names_and_labels(RawTable& table, Labels labels) const {
  Samples& samples = table.samples;
  std::map<Index, ColumnOfWords> levels;
  std::vector<std::vector<double>> targets;
  for (const auto& [j, words] : table.words) {
    const ColumnOfWords column = table.column(j, cell_rules());
    const Role role = columns_[j].role;
    const auto empty = std::ranges::find(words.cells.words, "");
    const bool needs_all =
        role == Role::row_name || (!rules_ && role == Role::label && labels >= Labels::optional);
    if (needs_all && empty != words.cells.words.end())
      refuse_empty_cell(column.where(empty - words.cells.words.begin()), role == Role::label);
    if (role == Role::row_name && samples.names.empty()) samples.names = words.cells.cells();
    if (role == Role::text) samples.texts.push_back(words.cells.cells());
    if (role == Role::label) levels.emplace(columns_[j].level, column);
    if (labels == Labels::ignored) continue;
    if (role == Role::numeric_label)
      targets.push_back(table.numbers_in(j, cell_rules(), "; the starter classifier predicts words"));
    if (role == Role::label_flag)
      targets.push_back(column.at_rows(booleans_of(column), indices(samples.rows())));
  }
  if (!levels.empty())
    samples.labels = levels.size() == 1 ? levels.begin()->second.cells.cells() : joined_levels(levels);
  if (!targets.empty()) samples.targets = matrix_of_columns(targets);
  std::erase_if(table.words, [&](const auto& entry) { return !columns_[entry.first].has_encoder(); });
}

}  // namespace horo
