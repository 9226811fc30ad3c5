#pragma once

#include <iosfwd>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include <horo/framework/tensor/tensor.hpp>

namespace horo {

/// A table in memory. A missing value is NaN or "".
///
///     Frame frame;
///     frame.add_numbers("length", {5.1, 6.3}).add_texts("species", {"setosa", "virginica"});
struct Frame {
  /// Numbers are a tensor of shape [rows].
  using Cells = std::variant<Tensor, std::vector<std::string>>;
  struct Column {
    std::string name;
    Cells cells;
  };

  std::vector<Column> columns = {};
  /// One for each row, or empty.
  std::vector<std::string> row_names = {};

  Frame& add_numbers(std::string name, const std::vector<double>& numbers);
  Frame& add_texts(std::string name, std::vector<std::string> texts);
  /// One column for each of `names`, from a matrix [rows, names]. They keep its element type.
  Frame& add_matrix(const std::vector<std::string>& names, const Tensor& matrix);

  /// Throws if the columns and the row names differ in length.
  Index rows() const;
  /// These throw if there is no column of that name and kind.
  const Tensor& numbers(std::string_view name) const;
  const std::vector<std::string>& texts(std::string_view name) const;
};

/// prefix1, prefix2 and so on, counted from `first`.
std::vector<std::string> numbered_names(std::string_view prefix, Index first, Index count);

/// Writes TSV with a header. Row names come first, under `name`.
void write_frame(std::ostream& out, const Frame& frame);
/// The header and the rows of `write_frame`, separately.
void write_frame_header(std::ostream& out, const Frame& frame);
void write_frame_rows(std::ostream& out, const Frame& frame);
/// Reads such text back. A column that holds only numbers becomes float64. `source` names it in messages.
Frame read_frame(std::string text, const std::string& source);

}  // namespace horo
