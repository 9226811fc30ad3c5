#pragma once

#include <horo/framework/io/files.hpp>
#include <horo/framework/io/input_stream.hpp>
#include <horo/framework/tensor/tensor.hpp>

namespace horo {

/// What the header of a NumPy .npy or IDX file says.
struct ArrayHeader {
  std::string_view format;
  /// NumPy's: a letter for the kind, then the size.
  std::string code;
  bool big_endian = false;
  bool column_major = false;
  Shape shape = {};

  double elements() const;
  bool holds_text() const { return code.starts_with('S') || code.starts_with('U'); }
};

/// Whether a file that starts with these bytes is of that format.
bool is_npy(std::string_view start);
bool is_idx(std::string_view start);

ArrayHeader read_array_header(InputStream& in);
/// The array after that header, in the narrower of float32 and float64 that holds its numbers.
Tensor read_array(InputStream& in, const ArrayHeader& header);
/// The same numbers in the file's order, some thousands at a time.
void read_array_in_blocks(InputStream& in, const ArrayHeader& header,
                          const std::function<void(const Tensor&)>& take);
std::vector<std::string> read_text_array(InputStream& in, const ArrayHeader& header);

void write_npy(std::ostream& out, const Tensor& array);
/// For an array whose bytes follow in parts.
void write_npy_header(std::ostream& out, const Shape& shape, DType dtype);

}  // namespace horo
