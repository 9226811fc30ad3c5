#pragma once

#include <functional>

#include <horo/framework/tensor/tensor.hpp>

namespace horo {

/// A constant matrix that is mostly zeros. Copies share the entries.
class SparseMatrix {
 public:
  struct Entry {
    Index row;
    Index column;
    double value;
  };

  /// The entries come in any order, and duplicates are summed.
  SparseMatrix(Index rows, Index columns, std::span<const Entry> entries);

  Index rows() const;
  Index columns() const { return transposed().rows(); }
  /// Copies no entries.
  SparseMatrix transposed() const { return {by_columns_, by_rows_}; }

  /// Row by row.
  void for_each_entry(const std::function<void(const Entry&)>& visit) const;

  friend Tensor matmul(const SparseMatrix& a, const Tensor& b);

 private:
  struct Lines;
  SparseMatrix(std::shared_ptr<const Lines> by_rows, std::shared_ptr<const Lines> by_columns)
      : by_rows_(std::move(by_rows)), by_columns_(std::move(by_columns)) {}

  std::shared_ptr<const Lines> by_rows_;
  std::shared_ptr<const Lines> by_columns_;
};

/// [n, k] times [k, m], in time that grows with the entries. It gives the same bits on any number of threads.
Tensor matmul(const SparseMatrix& a, const Tensor& b);

}  // namespace horo
