#include <algorithm>
#include <cmath>
#include <numeric>

#include <horo/framework/core/error.hpp>
#include <horo/framework/core/text.hpp>
#include <horo/framework/formats/matrices/readers.hpp>
#include <horo/framework/io/text/columns.hpp>
#include <horo/framework/io/text/first_row.hpp>

namespace horo {
namespace {

// pandas heads unnamed columns 0, 1, 2, and a matrix of numbered nodes may count from 1.
bool counts_up(std::span<const std::string> cells) {
  const Index first = parse_integer(cells.front()).value_or(-1);
  for (Index j = 0; j < std::ssize(cells); ++j) {
    if (cells[j] != std::to_string(first + j)) return false;
  }
  return cells.size() > 3 && (first == 0 || first == 1);
}

double number_in(const RecordReader& reader, const Record& record, Index column, MatrixOf contents) {
  const std::string& cell = record.cells[column];
  if (contents == MatrixOf::distances && marks_missing_value(cell)) return 0;
  if (const double number = reader.number(cell).value_or(NAN); std::isfinite(number)) return number;
  throw InputError("{}:{}: column {}: received {}, expected a finite number", reader.path().string(),
                   record.line, column + 1, cell.empty() ? "an empty cell" : excerpt(cell));
}

}  // namespace

MatrixFile read_text_matrix(const Path& path, std::string text, const TextFormat& format, MatrixOf contents) {
  RecordReader reader(path, std::move(text), format);
  const std::vector<std::string> top = reader.sample().front().cells;
  const bool has_header =
      FirstRow(format.header)
          .has_heading(top.front().empty() || counts_up(top) || !reader.number(top.back()))
          .has_heading(!reader.number(top.front()) &&
                       counts_up(std::span(top).last(std::max<std::size_t>(top.size() - 1, 1))))
          .is_header();
  // Row names that are numbers show by a corner that is unlike the other headings.
  const bool has_corner = has_header && (is_index_heading(top.front()) ||
                                         (!reader.number(top.front()) && reader.number(top.back())));
  const Index first = has_corner || !reader.looks_numeric(0) ? 1 : 0;

  MatrixFile matrix{reader.description() + (has_header ? ", with a header" : ", no header")};
  Record record;
  if (has_header && reader.next(record)) matrix.column_names.assign(top.begin() + first, top.end());
  std::vector<double> numbers;
  Index rows = 0;
  for (; reader.next(record); ++rows) {
    if (first == 1) matrix.row_names.push_back(record.cells.front());
    for (Index j = first; j < reader.width(); ++j) {
      numbers.push_back(number_in(reader, record, j, contents));
    }
  }
  // The distances from the first point of a path count up too.
  if (contents == MatrixOf::distances && !format.header && first == 0 && counts_up(top) &&
      rows + 1 == reader.width()) {
    numbers.insert(numbers.begin(), top.size(), *reader.number(top.front()));
    std::iota(numbers.begin(), numbers.begin() + reader.width(), numbers.front());
    ++rows;
    matrix = {reader.description() + ", no header"};
  }
  matrix.dense = Tensor({rows, reader.width() - first}, numbers);
  matrix.warnings = reader.warnings();
  return matrix;
}

}  // namespace horo
