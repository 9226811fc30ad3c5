#include <algorithm>
#include <cmath>
#include <set>

#include <horo/framework/core/error.hpp>
#include <horo/framework/core/text.hpp>
#include <horo/framework/data/readers.hpp>
#include <horo/framework/data/tables/matrix_table.hpp>
#include <horo/framework/data/tables/table_file.hpp>
#include <horo/framework/io/text/first_row.hpp>

namespace horo {
namespace {

class TextTable final : public TableFile {
 public:
  TextTable(const Path& path, std::string bytes, const FileFormat& format,
            const std::vector<std::string>& expected_names)
      : TableFile(path), reader_(path, std::move(bytes), format), holds_prose_(format.holds_prose) {
    add_warnings(reader_.warnings());
    if (holds_prose_ && format.header != false && take_heading_below_titles(expected_names)) return;
    std::vector<std::string> commented = reader_.commented_header();
    if (format.header != false && !commented.empty() && !has_header(expected_names, format)) {
      set_names(std::move(commented));
    } else if (format.header ? *format.header : has_header(expected_names, format)) {
      Record header;
      reader_.next(header);
      set_names(header.cells);
      if (!format.header && reader_.sample().size() == 1) refuse_header_only();
    }
  }

  Index width() const override { return reader_.width(); }
  bool looks_numeric(Index column) const override { return reader_.looks_numeric(column); }
  bool repeats_values(Index column) const override {
    std::set<std::string_view> seen;
    return std::ranges::any_of(
        reader_.sample(), [&](const Record& record) { return !seen.insert(record.cells[column]).second; });
  }
  std::vector<Index> row_shape() const override { return {}; }
  std::string description() const override {
    return reader_.description() + (names().empty() ? ", no header" : ", with a header");
  }

  TableCells read(const std::vector<Index>& numeric_columns, const std::vector<Index>& text_columns,
                  std::optional<Index> optional_column) override {
    TableCells cells;
    cells.texts.resize(text_columns.size());
    std::vector<double> numbers;
    for (Record record; reader_.next(record);) {
      cells.lines.push_back(record.line);
      for (const Index column : numeric_columns) {
        numbers.push_back(reader_.number(record.cells[column]).value_or(NAN));
        if (!std::isfinite(numbers.back())) refuse(record, column, "a finite number");
      }
      for (std::size_t i = 0; i < text_columns.size(); ++i) {
        if (record.cells[text_columns[i]].empty() && text_columns[i] != optional_column && !holds_prose_)
          refuse(record, text_columns[i], "a value");
        cells.texts[i].push_back(std::move(record.cells[text_columns[i]]));
      }
    }
    if (cells.lines.empty()) refuse_header_only();
    cells.numbers = Tensor({std::ssize(cells.lines), std::ssize(numeric_columns)}, numbers);
    return cells;
  }

 private:
  // In one column of sentences, only a known heading tells titles from rows.
  bool take_heading_below_titles(const std::vector<std::string>& expected_names) {
    constexpr std::size_t most_titles = 10;
    const auto first =
        std::span(reader_.sample()).first(width() == 1 ? std::min(reader_.sample().size(), most_titles) : 0);
    const auto heading = std::ranges::find_if(first, [&](const Record& record) {
      return !record.cells[0].empty() &&
             std::ranges::count(expected_names, lowercase(record.cells[0]), lowercase) > 0;
    });
    if (heading == first.end() || heading == first.begin()) return false;
    set_names(heading->cells);
    add_warnings({fmt::format(
        "{}:{}: the lines above the heading {} are skipped; if it is a text, set data.header=false",
        path().string(), heading->line, excerpt(names()[0]))});
    for (Record record; record.line != heading->line;) reader_.next(record);
    return true;
  }

  [[noreturn]] void refuse_header_only() const {
    throw InputError("{} has a header and no rows, expected at least one", path().string());
  }

  [[noreturn]] void refuse(const Record& record, Index column, std::string_view expected) const {
    const std::string& cell = record.cells[column];
    throw InputError(
        "{}:{}: {}: received {}, expected {}; correct the cell, or leave the column out with data.ignore",
        path().string(), record.line, column_title(column), cell.empty() ? "an empty cell" : excerpt(cell),
        expected);
  }

  // pandas calls unnamed columns 0, 1, 2 and so on.
  static bool counts_columns(const std::vector<std::string>& cells) {
    const std::size_t first = cells.front().empty() ? 1 : 0;
    std::size_t count = 0;
    while (first + count < cells.size() && cells[first + count] == std::to_string(count)) ++count;
    return count >= (first == 1 ? 1 : 3) && first + count + 1 >= cells.size();
  }

  // Headings such as years or wavelengths rise along the row, and lie outside the range of nearly every
  // column.
  bool rises_outside_columns(const std::vector<Index>& columns) const {
    constexpr std::size_t fewest_rows = 6;
    const std::vector<Record>& rows = reader_.sample();
    const auto number_at = [&](const Record& row, Index column) {
      return reader_.number(row.cells[column]).value_or(NAN);
    };
    const auto rises = [&](const Record& row) {
      return std::ranges::adjacent_find(columns, [&](Index a, Index b) {
               return !(number_at(row, a) < number_at(row, b));
             }) == columns.end();
    };
    if (columns.size() < 3 || rows.size() < fewest_rows || !rises(rows[0]) ||
        2 * std::ranges::count_if(rows, rises) > std::ssize(rows))
      return false;
    const Index outside = std::ranges::count_if(columns, [&](Index column) {
      double least = INFINITY;
      double most = -INFINITY;
      for (const Record& row : std::span(rows).subspan(1)) {
        least = std::fmin(least, number_at(row, column));
        most = std::fmax(most, number_at(row, column));
      }
      return std::abs(number_at(rows[0], column) - (least + most) / 2) > 1.5 * (most - least);
    });
    const auto skips = [&](Index a, Index b) { return number_at(rows[0], b) != number_at(rows[0], a) + 1; };
    const double first = number_at(rows[0], columns[0]);
    const bool are_years = first >= 1500 && first <= 2200 && first == std::floor(first) &&
                           std::ranges::adjacent_find(columns, skips) == columns.end();
    return are_years || 10 * outside >= 9 * std::ssize(columns);
  }

  bool has_header(const std::vector<std::string>& expected_names, const FileFormat& format) const {
    const Record& first = reader_.sample().front();
    FirstRow row;
    row.has_heading(counts_columns(first.cells));
    std::vector<Index> numeric_columns;
    for (Index column = 0; column < width(); ++column) {
      const std::string& cell = first.cells[column];
      const auto is_expected = [&](const std::string& name) { return lowercase(name) == lowercase(cell); };
      row.has_heading(!cell.empty() && !reader_.number(cell) &&
                      std::ranges::any_of(expected_names, is_expected));
      if (looks_numeric(column)) numeric_columns.push_back(column);
    }
    row.has_heading(!format.is_released() && rises_outside_columns(numeric_columns));
    const auto is_word = [&](Index column) { return is_word_above_numbers(reader_, column); };
    for (const Index column : numeric_columns) row.expect(!is_word(column));
    if (row.is_mixed()) {
      throw InputError(
          "{}:{}: {} is a word above numbers, but other numeric columns start with a number, so this row may "
          "be a header or data; {}",
          path().string(), first.line, excerpt(first.cells[*std::ranges::find_if(numeric_columns, is_word)]),
          format.advice("header", "remove it, or name every column with a word"));
    }
    // With no numeric column, the row is data if one of its values recurs, since headings do not.
    if (numeric_columns.empty() && reader_.sample().size() > 1) {
      for (Index column = 0; column < width(); ++column)
        row.expect(occurs_below(reader_, first.cells[column], column));
    }
    // A heading is no sentence.
    const auto is_sentence = [&](const std::string& cell) {
      return std::ranges::count(cell, ' ') >= (width() == 1 ? 1 : 3);
    };
    if (format.holds_prose) row.expect(std::ranges::any_of(first.cells, is_sentence));
    return row.is_header();
  }

  RecordReader reader_;
  bool holds_prose_;
};

}  // namespace

std::unique_ptr<TableFile> TableFile::open_as(const Path& path, const FileFormat& format,
                                              const std::vector<std::string>& expected_names) {
  TableContents contents = read_table_contents(path, format);
  std::unique_ptr<TableFile> table =
      contents.matrix
          ? table_of_matrix(contents.path, std::move(*contents.matrix))
          : std::make_unique<TextTable>(contents.path, std::move(contents.text), format, expected_names);
  table->format_ = contents.format;
  table->add_warnings(contents.warnings);
  return table;
}

std::string TableFile::column_title(Index column) const {
  if (names_.empty() || names_[column].empty()) return fmt::format("column {}", column + 1);
  return fmt::format("column {} ({})", column + 1, excerpt(names_[column]));
}

}  // namespace horo
