#pragma once

#include <cmath>

#include <horo/framework/device/atomics.hpp>

// The kernels of tensors and their gradients.
namespace horo::kernels {

template <class T>
struct Fill {
  T* out;
  T value;

  HORO_HOST_DEVICE void operator()(Index i) const { out[i] = value; }
};

template <class T>
struct AddTo {
  T* sum;
  const T* term;

  HORO_HOST_DEVICE void operator()(Index i) const { sum[i] += term[i]; }
};

/// Adds or copies slices to rows of a table. An item is an element of a slice. Where a row repeats, the
/// thread of its first entry takes them all in order, so no atomics are needed and the sum repeats.
template <class T>
struct ScatterRows {
  /// Slice `position` goes to `row`. The entries are sorted.
  struct Entry {
    Index row, position;
  };
  T* table;
  const T* values;
  const Entry* entries;
  Index count, width;
  bool adds;

  HORO_HOST_DEVICE void operator()(Index item) const {
    const Index first = item / width;
    const Index column = item % width;
    const Index row = entries[first].row;
    if (first > 0 && entries[first - 1].row == row) return;
    T result = table[row * width + column];
    for (Index k = first; k < count && entries[k].row == row; ++k) {
      const T value = values[entries[k].position * width + column];
      result = adds ? static_cast<T>(result + value) : value;
    }
    table[row * width + column] = result;
  }
};

template <class T>
struct FindLargestMagnitude {
  const T* in;
  double* largest;

  HORO_HOST_DEVICE void operator()(Index i) const { atomic_max(*largest, std::fabs(double{in[i]})); }
};

template <class T>
struct CheckRange {
  const T* in;
  double above, below;
  Refusal* refusal;

  HORO_HOST_DEVICE void operator()(Index i) const {
    if (!(in[i] > above && in[i] < below)) refusal->add(in[i]);
  }
};

}  // namespace horo::kernels
