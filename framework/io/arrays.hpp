#pragma once

#include <optional>

#include <horo/framework/io/files.hpp>
#include <horo/framework/tensor/tensor.hpp>

namespace horo {

struct StoredArray {
  /// In the narrower of float32 and float64 that holds the stored numbers.
  Tensor values;
  std::string_view format;
};

/// Decodes a NumPy .npy or IDX file; nothing if the bytes start with the magic number of neither.
std::optional<StoredArray> decode_array(std::string_view bytes, const Path& path);

void write_npy(std::ostream& out, const Tensor& array);

}  // namespace horo
