#pragma once

#include <horo/framework/formats/sparse_entries.hpp>
#include <horo/framework/tensor/tensor.hpp>

namespace horo {

/// A sparse matrix in CSR form. It sorts the entries in place, so that it never holds a second copy of them.
class CompressedRows {
 public:
  explicit CompressedRows(SparseEntries entries);

  /// Some rows, dense and `width` wide. Column j goes to place_of_column[j], or nowhere if that is -1.
  /// Repeated entries add up.
  Tensor gather(std::span<const Index> rows, std::span<const Index> place_of_column, Index width) const;

 private:
  std::vector<Index> starts_;
  std::vector<std::int32_t> column_of_;
  SparseValues values_;
};

}  // namespace horo
