#pragma once

#include <span>

#include <horo/framework/core/index.hpp>

// The two passes over memory that all fused row ops share. Rows come as lists of pointers, so that a
// broadcast row is never copied.
namespace horo::kernels {

/// out[r] = <a[r], b[r]>.
template <class T>
void row_dots(const T* const* a, const T* const* b, double* out, Index rows, Index width);

template <class T>
struct ScaledRows {
  const double* scales;
  const T* const* rows;
};

/// Row r of `out` = the sum of scales[r] · rows[r] over the terms.
template <class T>
void combine_rows(std::span<const ScaledRows<T>> terms, T* out, Index rows, Index width);

/// The same for two terms that may nearly cancel: right to the last digits, and exactly zero if they are
/// opposite.
template <class T>
void combine_rows_exactly(const ScaledRows<T>& a, const ScaledRows<T>& b, T* out, Index rows, Index width);

}  // namespace horo::kernels
