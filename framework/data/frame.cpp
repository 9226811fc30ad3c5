#include <algorithm>
#include <cmath>

#include <horo/framework/core/error.hpp>
#include <horo/framework/core/text.hpp>
#include <horo/framework/data/frame.hpp>
#include <horo/framework/io/text/records.hpp>
#include <horo/framework/io/text/table_writer.hpp>
#include <horo/framework/ops/shape.hpp>

namespace horo {
namespace {

Index length_of(const Frame::Column& column) {
  const auto* numbers = std::get_if<Tensor>(&column.cells);
  if (numbers == nullptr) return std::ssize(std::get<std::vector<std::string>>(column.cells));
  if (numbers->rank() == 1) return numbers->size();
  throw InputError(
      "a frame: received the column {} with shape {}, expected [rows]; add_matrix takes several columns",
      excerpt(column.name), to_string(numbers->shape()));
}

template <class Cells>
const Cells& cells_named(const Frame& frame, std::string_view name, std::string_view kind) {
  std::vector<std::string> known;
  for (const Frame::Column& column : frame.columns) {
    const auto* cells = std::get_if<Cells>(&column.cells);
    if (cells != nullptr && column.name == name) return *cells;
    if (cells != nullptr) known.push_back(column.name);
  }
  throw InputError("a frame: received the name {}, expected one of its columns of {}: {}", excerpt(name),
                   kind, known.empty() ? "there are none" : listed(known));
}

void add_parsed_column(Frame& frame, std::string name, std::vector<std::string> cells) {
  std::vector<double> numbers;
  for (const std::string& cell : cells) {
    const std::optional<double> number = cell.empty() ? NAN : parse_number(cell);
    if (!number) {
      frame.add_texts(std::move(name), std::move(cells));
      return;
    }
    numbers.push_back(*number);
  }
  frame.add_numbers(std::move(name), numbers);
}

}  // namespace

Frame& Frame::add_numbers(std::string name, const std::vector<double>& numbers) {
  columns.push_back({std::move(name), Tensor({std::ssize(numbers)}, numbers)});
  return *this;
}

Frame& Frame::add_texts(std::string name, std::vector<std::string> texts) {
  columns.push_back({std::move(name), std::move(texts)});
  return *this;
}

Frame& Frame::add_matrix(const std::vector<std::string>& names, const Tensor& matrix) {
  if (matrix.rank() != 2 || matrix.width() != std::ssize(names)) {
    throw InputError(
        "a frame: received a matrix of shape {}, expected [rows, {}], with a column for each name",
        to_string(matrix.shape()), names.size());
  }
  const Tensor by_column = transpose(matrix.detach().on(nullptr));
  for (Index j = 0; j < matrix.width(); ++j)
    columns.push_back({names[j], slice(by_column, 0, j, j + 1).view({matrix.rows()})});
  return *this;
}

Index Frame::rows() const {
  const Index count =
      row_names.empty() && !columns.empty() ? length_of(columns.front()) : std::ssize(row_names);
  for (const Column& column : columns) {
    if (length_of(column) == count) continue;
    throw InputError("a frame: received {} in the column {}, expected {} as in {}",
                     counted(length_of(column), "row"), excerpt(column.name), count,
                     row_names.empty() ? "the first column" : "the row names");
  }
  return count;
}

const Tensor& Frame::numbers(std::string_view name) const {
  return cells_named<Tensor>(*this, name, "numbers");
}

const std::vector<std::string>& Frame::texts(std::string_view name) const {
  return cells_named<std::vector<std::string>>(*this, name, "text");
}

std::vector<std::string> numbered_names(std::string_view prefix, Index first, Index count) {
  std::vector<std::string> names;
  for (Index i = first; i < first + count; ++i) names.push_back(fmt::format("{}{}", prefix, i));
  return names;
}

void write_frame_header(std::ostream& out, const Frame& frame) {
  TableWriter table(out);
  if (!frame.row_names.empty()) table.text("name");
  for (const Frame::Column& column : frame.columns) table.text(column.name);
  table.end_row();
}

void write_frame_rows(std::ostream& out, const Frame& frame) {
  const Index rows = frame.rows();
  std::vector<Frame::Cells> columns;
  for (const Frame::Column& column : frame.columns) {
    const auto* numbers = std::get_if<Tensor>(&column.cells);
    columns.push_back(numbers != nullptr ? numbers->view({rows, 1}) : column.cells);
  }
  TableWriter table(out);
  for (Index row = 0; row < rows; ++row) {
    if (!frame.row_names.empty()) table.text(frame.row_names[row]);
    for (const Frame::Cells& cells : columns) {
      if (const auto* numbers = std::get_if<Tensor>(&cells)) {
        std::isnan(numbers->at(row)) ? table.text("") : table.numbers(*numbers, row);
      } else {
        table.text(std::get<std::vector<std::string>>(cells)[row]);
      }
    }
    table.end_row();
  }
}

void write_frame(std::ostream& out, const Frame& frame) {
  write_frame_header(out, frame);
  write_frame_rows(out, frame);
}

Frame read_frame(std::string text, const std::string& source) {
  RecordReader reader(source, std::move(text), {'\t', true, false, false});
  Record header;
  reader.next(header);
  std::vector<std::vector<std::string>> cells(reader.width());
  for (Record record; reader.next(record);) {
    for (Index j = 0; j < reader.width(); ++j) cells[j].push_back(std::move(record.cells[j]));
  }
  Frame frame;
  const Index first = header.cells.front() == "name" ? 1 : 0;
  if (first == 1) frame.row_names = std::move(cells.front());
  for (Index j = first; j < reader.width(); ++j)
    add_parsed_column(frame, header.cells[j], std::move(cells[j]));
  return frame;
}

}  // namespace horo
