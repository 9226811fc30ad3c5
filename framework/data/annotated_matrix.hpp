#pragma once

#include <optional>

#include <horo/framework/data/frame.hpp>

namespace horo {

/// A matrix with what is known of its rows and columns, as an .h5ad file holds it.
struct AnnotatedMatrix {
  /// Where the entries of a sparse matrix are, in SciPy's CSR layout. Both tensors are int64.
  struct SparseLayout {
    Tensor row_starts;
    Tensor columns;
    Index width = 0;
  };

  /// [rows, columns], or the entries of a sparse matrix.
  Tensor values;
  std::optional<SparseLayout> sparse = std::nullopt;
  /// One for each column, or empty.
  std::vector<std::string> column_names = {};
  /// The names of the rows, and columns of text that are no features, such as each cell's type.
  Frame rows = {};
};

}  // namespace horo
