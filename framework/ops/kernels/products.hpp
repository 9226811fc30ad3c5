#pragma once

#include <horo/framework/core/device.hpp>
#include <horo/framework/core/index.hpp>

// The products that cuBLAS lacks. An item is an element of the result.
namespace horo::kernels {

/// out[b, i, j] = |x[b, i] - y[b, j]|². `y` comes transposed, so that neighbouring threads read neighbouring
/// numbers.
template <class T>
struct PairwiseSquares {
  T* out;
  const T* x;
  const T* y_transposed;
  Index rows, columns, width;

  HORO_HOST_DEVICE void operator()(Index item) const {
    const T* own = x + item / columns * width;
    const T* other = y_transposed + item / columns / rows * width * columns + item % columns;
    T total = 0;
    for (Index k = 0; k < width; ++k) {
      const T difference = own[k] - other[k * columns];
      total += difference * difference;
    }
    out[item] = total;
  }
};

/// out[b, i, k] = the sum over j of weights[b, i, j] · 2(x[b, i, k] - y[b, j, k]).
template <class T>
struct PairwiseGradient {
  T* out;
  const T* x;
  const T* y;
  const T* weights;
  bool are_weights_transposed;
  Index rows, columns, width;

  HORO_HOST_DEVICE void operator()(Index item, const auto& team) const {
    const Index row = item / width % rows;
    const Index batch = item / width / rows;
    const T* others = y + batch * columns * width + item % width;
    const T* factors = weights + batch * rows * columns + row * (are_weights_transposed ? 1 : columns);
    const Index step = are_weights_transposed ? rows : 1;
    const T total =
        team.sum(columns, [&](Index j) { return factors[j * step] * (x[item] - others[j * width]); });
    team.once([&] { out[item] = 2 * total; });
  }
};

/// A matrix in CSR form, times a dense one.
template <class T>
struct SparseProduct {
  T* out;
  const Index* starts;
  const Index* positions;
  const double* values;
  const T* dense;
  Index width;

  HORO_HOST_DEVICE void operator()(Index item) const {
    const Index line = item / width;
    const T* column = dense + item % width;
    T total = 0;
    for (Index k = starts[line]; k < starts[line + 1]; ++k)
      total += static_cast<T>(values[k]) * column[positions[k] * width];
    out[item] = total;
  }
};

}  // namespace horo::kernels
