#pragma once

#include <iosfwd>
#include <string>

#include <horo/framework/tensor/tensor.hpp>

namespace horo {

/// Writes a table cell by cell. Numbers read back with the same bits; text gets CSV quotes where needed.
class TableWriter {
 public:
  explicit TableWriter(std::ostream& out, char separator = '\t') : out_(out), separator_(separator) {}

  TableWriter& text(std::string_view cell);
  TableWriter& number(double cell);
  /// One cell for each element of a row of `matrix`.
  TableWriter& numbers(const Tensor& matrix, Index row);
  /// Header cells for those: prefix1, prefix2 and so on, counted from `first`.
  TableWriter& numbered(std::string_view prefix, Index first, Index count);
  void end_row();

 private:
  std::ostream& out_;
  char separator_;
  std::string row_;
};

}  // namespace horo
