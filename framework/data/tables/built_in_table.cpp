#include <algorithm>
#include <cmath>

#include <horo/framework/core/error.hpp>
#include <horo/framework/core/text.hpp>
#include <horo/framework/data/tables/built_in_table.hpp>

namespace horo {

TableCells BuiltInTable::read(const std::vector<Index>& numeric_columns,
                              const std::vector<Index>& text_columns, std::optional<Index> optional_column) {
  TableColumns columns = read_columns(numeric_columns, text_columns, nullptr);
  TableCells cells{columns.numbers, {}, std::move(columns.lines), columns.sparse};
  for (std::size_t i = 0; i < text_columns.size(); ++i) {
    if (text_columns[i] != optional_column)
      require_no_empty_cell(*this, text_columns[i], columns.words[i], cells.lines);
    cells.texts.push_back(columns.words[i].cells());
  }
  return cells;
}

TableColumns TableFile::read_columns(const std::vector<Index>& numeric_columns,
                                     const std::vector<Index>& text_columns, const MissingValues* /*gaps*/) {
  TableCells cells = read(numeric_columns, text_columns, std::nullopt);
  TableColumns columns{cells.numbers, {}, std::move(cells.lines), cells.sparse};
  std::ranges::transform(cells.texts, std::back_inserter(columns.words), WordColumnBuilder::of);
  return columns;
}

std::string row_location(const Path& file, const std::vector<Index>& lines, Index row) {
  return lines.empty() ? fmt::format("{}: row {}", file.string(), row + 1)
                       : fmt::format("{}:{}", file.string(), lines[row]);
}

void refuse_cell(const std::string& location, const std::string& column_title, std::string_view cell,
                 std::string_view expected) {
  throw InputError(
      "{}: {}: received {}, expected {}; correct the cell, or leave the column out with data.ignore",
      location, column_title, cell.empty() ? "an empty cell" : excerpt(cell), expected);
}

void require_no_empty_cell(const TableFile& file, Index column, const WordColumn& cells,
                           const std::vector<Index>& lines) {
  const auto empty = std::ranges::find(cells.words, "");
  if (empty == cells.words.end()) return;
  const Index row = std::ranges::find(cells.codes, empty - cells.words.begin()) - cells.codes.begin();
  refuse_cell(row_location(file.path(), lines, row), file.column_title(column), "", "a value");
}

std::optional<double> number_or_gap(std::string_view cell, NumberParser& parser, const MissingValues& gaps) {
  if (const std::optional<double> number = parser(cell); number && std::isfinite(*number)) return number;
  return gaps.among_numbers(cell) ? std::optional<double>(NAN) : std::nullopt;
}

}  // namespace horo
