#include <algorithm>
#include <cmath>
#include <deque>
#include <set>

#include <horo/framework/core/error.hpp>
#include <horo/framework/core/text.hpp>
#include <horo/framework/data/readers.hpp>
#include <horo/framework/data/tables/built_in_table.hpp>
#include <horo/framework/data/tables/matrix_table.hpp>
#include <horo/framework/data/tables/table_file.hpp>
#include <horo/framework/io/text/first_row.hpp>

namespace horo {
namespace {

class TextTable final : public BuiltInTable {
 public:
  TextTable(const Path& path, std::string bytes, const FileFormat& format,
            const std::vector<std::string>& expected_names)
      : BuiltInTable(path),
        reader_(path, std::move(bytes), format),
        has_decimal_comma_(reader_.has_decimal_comma()) {
    add_warnings(reader_.warnings());
    if (format.holds_prose && format.header != false && take_heading_below_titles(expected_names)) return;
    std::vector<std::string> commented = reader_.commented_header();
    if (format.header != false && !commented.empty() && !has_header(expected_names, format)) {
      set_names(std::move(commented));
    } else if (format.header ? *format.header : has_header(expected_names, format)) {
      Record header;
      reader_.next(header);
      set_names(header.cells);
      header_rows_ = 1;
      if (!format.header && reader_.sample().size() == 1) refuse_header_only();
    }
    if (!format.decimal_comma && !format.is_released() && !format.holds_prose && !has_decimal_comma_)
      settle_grouped_numbers(format);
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

  bool has_decimal_comma() const override { return has_decimal_comma_; }
  std::vector<std::string> first_cells(Index column) const override {
    std::vector<std::string> cells;
    for (const Record& record : std::span(reader_.sample()).subspan(header_rows_))
      cells.push_back(record.cells[column]);
    return cells;
  }

  TableColumns read_columns(const std::vector<Index>& numeric_columns, const std::vector<Index>& text_columns,
                            const MissingValues* gaps) override {
    std::vector<NumberParser> parsers;
    parsers.reserve(numeric_columns.size());
    for (const Index column : numeric_columns) parsers.emplace_back(first_cells(column), has_decimal_comma());
    std::vector<WordColumnBuilder> words(text_columns.size());
    // A vector that grows would need twice the memory.
    std::deque<double> numbers;
    TableColumns columns;
    for (Record record; reader_.next(record);) {
      columns.lines.push_back(record.line);
      for (std::size_t i = 0; i < numeric_columns.size(); ++i) {
        const std::string& cell = record.cells[numeric_columns[i]];
        const std::optional<double> number =
            gaps != nullptr ? number_or_gap(cell, parsers[i], *gaps) : reader_.number(cell);
        if (!number || (gaps == nullptr && !std::isfinite(*number))) {
          refuse_cell(fmt::format("{}:{}", path().string(), record.line), column_title(numeric_columns[i]),
                      cell,
                      gaps != nullptr ? "a finite number, or a gap as in data.missing" : "a finite number");
        }
        numbers.push_back(*number);
      }
      for (std::size_t i = 0; i < text_columns.size(); ++i) words[i].add(record.cells[text_columns[i]]);
    }
    if (columns.lines.empty()) refuse_header_only();
    columns.numbers = Tensor::empty({std::ssize(columns.lines), std::ssize(numeric_columns)}, DType::float64);
    std::ranges::copy(numbers, columns.numbers.data<double>());
    for (WordColumnBuilder& builder : words) columns.words.push_back(std::move(builder).finish());
    return columns;
  }

 private:
  // Where semicolons are usual, 1.250 may be a whole number.
  void settle_grouped_numbers(const FileFormat& format) {
    DecimalMarks marks;
    for (const Record& record : std::span(reader_.sample()).subspan(header_rows_)) {
      for (const std::string& cell : record.cells) marks.add(cell);
    }
    if (marks.either.empty() || marks.points > 0 || reader_.separator() == ',') return;
    has_decimal_comma_ = marks.commas > 0;
    if (has_decimal_comma_ || reader_.separator() != ';') return;
    throw InputError(
        "{}: {} may have a decimal point or a thousands separator; set {}.decimal_comma to false for the "
        "first, or to true for the second",
        path().string(), excerpt(marks.either), format.section.empty() ? "data" : format.section);
  }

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
    for (Record record; record.line != heading->line; ++header_rows_) reader_.next(record);
    return true;
  }

  [[noreturn]] void refuse_header_only() const {
    throw InputError("{} has a header and no rows, expected at least one", path().string());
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
  bool has_decimal_comma_;
  /// How many records of the reader's sample are no data.
  std::size_t header_rows_ = 0;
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
