#include <ostream>

#include <csv.h>
#include <fmt/compile.h>

#include <horo/framework/core/text.hpp>
#include <horo/framework/io/text/table_writer.hpp>

namespace horo {

TableWriter& TableWriter::text(std::string_view cell) {
  const bool reads_back_bare = cell.find_first_of("\"\r\n") == std::string_view::npos &&
                               cell.find(separator_) == std::string_view::npos && trim(cell) == cell &&
                               !cell.starts_with('#') && !cell.starts_with('%');
  if (reads_back_bare) {
    row_ += cell;
  } else {
    std::string quoted(csv_write(nullptr, 0, cell.data(), cell.size()), '\0');
    csv_write(quoted.data(), quoted.size(), cell.data(), cell.size());
    row_ += quoted;
  }
  row_ += separator_;
  return *this;
}

TableWriter& TableWriter::number(double cell) {
  fmt::format_to(std::back_inserter(row_), FMT_COMPILE("{}{}"), cell, separator_);
  return *this;
}

TableWriter& TableWriter::numbers(const Tensor& matrix, Index row) {
  dispatch(matrix.dtype(), [&]<class T>() {
    for (const T value : matrix.values<T>().subspan(row * matrix.width(), matrix.width())) {
      fmt::format_to(std::back_inserter(row_), FMT_COMPILE("{}{}"), value, separator_);
    }
  });
  return *this;
}

TableWriter& TableWriter::numbered(std::string_view prefix, Index first, Index count) {
  for (Index i = first; i < first + count; ++i) text(fmt::format("{}{}", prefix, i));
  return *this;
}

void TableWriter::end_row() {
  if (!row_.empty()) row_.pop_back();
  out_ << row_ << '\n';
  row_.clear();
}

}  // namespace horo
