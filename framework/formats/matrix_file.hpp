#pragma once

#include <optional>

#include <horo/framework/formats/file_format.hpp>
#include <horo/framework/formats/sparse_entries.hpp>
#include <horo/framework/io/input_stream.hpp>
#include <horo/framework/tensor/tensor.hpp>

namespace horo {

/// A file of numbers, dense or sparse, with what it says about their rows and columns.
struct MatrixFile {
  /// A column that is kept beside the matrix, such as each cell's type.
  struct Annotation {
    std::string name;
    std::vector<std::string> cells;
  };

  /// "Matrix Market".
  std::string description;
  /// One of these is set. The axes of `dense` after the first are its columns.
  Tensor dense = {};
  std::optional<SparseEntries> sparse = std::nullopt;
  /// Each may be empty.
  std::vector<std::string> row_names = {};
  std::vector<std::string> column_names = {};
  std::vector<Annotation> annotations = {};
  std::vector<std::string> warnings = {};
  /// The number that the format gives its first row.
  Index first_number = 0;

  Shape shape() const { return sparse ? Shape{sparse->rows, sparse->columns} : dense.shape(); }
  Index rows() const { return shape()[0]; }
  Index columns() const { return shape().size(1, shape().rank()); }
  /// The annotations belong to the old rows, and are dropped.
  void transpose(const Path& path);
  /// Throws unless the parts fit together.
  void require_valid(const Path& path) const;
};

using MatrixReader = MatrixFile (*)(InputStream&, const FileFormat&);

/// Of the arrays that a file holds, the one that data.array names, or else the only one of `candidates`.
std::string choose_array(const Path& path, const FileFormat& format,
                         const std::vector<std::string>& candidates, const std::vector<std::string>& all);

}  // namespace horo
