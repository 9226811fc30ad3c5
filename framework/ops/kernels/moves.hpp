#pragma once

#include <horo/framework/ops/kernels/axis.hpp>
#include <horo/framework/tensor/strides.hpp>

// Kernels that move elements. An item is one element.
namespace horo::kernels {

template <class T>
struct CopyStrided {
  T* out;
  const T* in;
  StridedLayout<1> layout;

  HORO_HOST_DEVICE void operator()(Index i) const { out[i] = in[layout.offsets_of(i)[0]]; }
};

/// Copies runs of `length` elements, whose starts lie a step apart.
template <class T>
struct CopyRuns {
  T* out;
  const T* in;
  Index length, out_step, in_step;

  HORO_HOST_DEVICE void operator()(Index i) const {
    out[i / length * out_step + i % length] = in[i / length * in_step + i % length];
  }
};

template <class T>
struct GatherRows {
  T* out;
  const T* table;
  const Index* rows;
  Index width;

  HORO_HOST_DEVICE void operator()(Index i) const { out[i] = table[rows[i / width] * width + i % width]; }
};

/// One element of each line along an axis.
template <class T>
struct PickAlong {
  T* out;
  const T* in;
  const Index* positions;
  AroundAxis view;

  HORO_HOST_DEVICE void operator()(Index line) const {
    out[line] = in[view.start_of(line) + positions[line] * view.inner];
  }
};

/// Its transpose, into zeros.
template <class T>
struct PlaceAlong {
  T* out;
  const T* in;
  const Index* positions;
  AroundAxis view;

  HORO_HOST_DEVICE void operator()(Index line) const {
    out[view.start_of(line) + positions[line] * view.inner] = in[line];
  }
};

}  // namespace horo::kernels
