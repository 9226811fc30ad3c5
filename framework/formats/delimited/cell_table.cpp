#include <horo/framework/core/error.hpp>
#include <horo/framework/core/text.hpp>
#include <horo/framework/formats/delimited/cell_table.hpp>
#include <horo/framework/formats/headings.hpp>
#include <horo/framework/io/text/columns.hpp>
#include <horo/framework/io/text/first_row.hpp>

namespace horo {

CellTable::CellTable(const Path& path, std::string text, const GraphRequest& request) : path_(path) {
  RecordReader reader(path, std::move(text), request.format);
  if (reader.width() > most_columns)
    throw InputError("{}: received {} columns, expected at most {} in this layout", path.string(),
                     reader.width(), most_columns);
  columns_.resize(reader.width());
  for (Record record; reader.next(record);) {
    for (Index j = 0; j < width(); ++j) {
      // pandas writes ids as 7.0 in a column that has an empty cell.
      const std::string& cell = record.cells[j];
      columns_[j].push_back(texts_.add(cell.ends_with(".0") ? respelled_if_whole(cell) : cell));
    }
  }
  for (const std::string& cell : texts_.all())
    is_blank_.push_back(marks_no_parent(cell) && !parse_integer(cell));
  const bool has_header = starts_with_header(request);
  if (has_header) headings_ = reader.sample().front().cells;
  for (Index j = 0; j < width(); ++j) {
    if (has_header) columns_[j].erase(columns_[j].begin());
    std::vector<Node>& values = distinct_.emplace_back(columns_[j]);
    std::ranges::sort(values);
    values.erase(std::unique(values.begin(), values.end()), values.end());
    std::erase_if(values, [&](Node cell) { return is_blank(cell); });
    is_numeric_.push_back(reader.looks_numeric(j));
  }
  description_ = reader.description() + (has_header ? ", with a header" : ", no header");
  warnings_ = reader.warnings();
}

// Headings are words that come nowhere else.
bool CellTable::starts_with_header(const GraphRequest& request) const {
  std::vector<Index> uses(texts_.size());
  for (const std::vector<Node>& column : columns_) {
    for (const Node cell : column) ++uses[cell];
  }
  FirstRow row(request.format.header);
  for (Index j = 0; j < width(); ++j) {
    const Node cell = columns_[j].front();
    row.has_heading(is_parent_heading(text(cell)) && uses[cell] == 1 &&
                    text(cell).find(' ') == std::string::npos);
    if (j > 0 || !text(cell).empty())
      row.expect(uses[cell] > 1 || is_blank(cell) || parse_number(text(cell)));
  }
  return row.is_header();
}

std::string CellTable::title(Index column) const {
  return heading(column).empty() ? fmt::format("column {}", column + 1) : excerpt(heading(column));
}

double CellTable::fraction_found(Index column, Index other) const {
  std::vector<bool> is_in_other(texts_.size());
  for (Index row = 0; row < rows(); ++row) {
    if (columns_[other][row] != columns_[column][row]) is_in_other[columns_[other][row]] = true;
  }
  const Index found = std::ranges::count_if(distinct(column), [&](Node cell) { return is_in_other[cell]; });
  return static_cast<double>(found) / static_cast<double>(std::max<std::size_t>(distinct(column).size(), 1));
}

double CellTable::fraction_determining(Index column, Index other) const {
  constexpr Node several = -2;
  std::vector<Node> beside(texts_.size(), no_node);
  for (Index row = 0; row < rows(); ++row) {
    Node& seen = beside[columns_[column][row]];
    seen = seen == no_node || seen == columns_[other][row] ? columns_[other][row] : several;
  }
  const Index single =
      std::ranges::count_if(distinct(column), [&](Node cell) { return beside[cell] != several; });
  return static_cast<double>(single) / static_cast<double>(std::max<std::size_t>(distinct(column).size(), 1));
}

}  // namespace horo
