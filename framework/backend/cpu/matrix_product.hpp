#pragma once

#include <horo/framework/core/index.hpp>

namespace horo::kernels {

/// A row-major matrix in memory, read as it is or transposed.
template <class T>
struct Factor {
  const T* data;
  bool transposed;
};

/// out[rows, columns] = a[rows, depth] · b[depth, columns], split over the threads when that pays. If there
/// is a `bias`, it is added to each row.
template <class T>
void matrix_product(Factor<T> a, Factor<T> b, T* out, Index rows, Index depth, Index columns,
                    const T* bias = nullptr);

/// The same on the calling thread, for work that is already split. With `adds`, it accumulates into `out`.
template <class T>
void matrix_product_here(Factor<T> a, Factor<T> b, T* out, Index rows, Index depth, Index columns, bool adds);

/// to[columns, rows] = from[rows, columns]ᵀ.
template <class T>
void transpose(const T* from, T* to, Index rows, Index columns);

}  // namespace horo::kernels
