#pragma once

#include <span>

#include <horo/framework/core/index.hpp>

// The two passes over memory that all fused row ops share.
namespace horo::kernels {

/// Rows that lie `step` apart. With a step of 0, one row is broadcast to all.
template <class T>
struct Rows {
  const T* data;
  Index step;

  const T* operator[](Index row) const { return data + row * step; }
};

/// out[r] = <a[r], b[r]>.
template <class T>
void row_dots(Rows<T> a, Rows<T> b, double* out, Index rows, Index width);

template <class T>
struct ScaledRows {
  const double* scales;
  Rows<T> rows;
};

/// Row r of `out` = the sum of scales[r] · rows[r] over the terms. The rows of `out` lie `stride` apart.
template <class T>
void combine_rows(std::span<const ScaledRows<T>> terms, T* out, Index rows, Index width, Index stride);

/// The sum of the rows that combine_rows would give.
template <class T>
void total_of_rows(std::span<const ScaledRows<T>> terms, T* out, Index rows, Index width);

/// combine_rows for two terms that may nearly cancel: accurate to the last digits, and exactly
/// zero if they are opposite.
template <class T>
void combine_rows_exactly(const ScaledRows<T>& a, const ScaledRows<T>& b, T* out, Index rows, Index width);

}  // namespace horo::kernels
