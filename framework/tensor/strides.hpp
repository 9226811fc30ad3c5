#pragma once

#include <array>

#include <horo/framework/core/device.hpp>
#include <horo/framework/tensor/shape.hpp>

namespace horo::kernels {

using Strides = std::array<Index, Shape::max_rank>;

/// The steps that walk a contiguous tensor of `shape` along the axes of `target`: 0 where it is broadcast.
inline Strides broadcast_strides(const Shape& shape, const Shape& target) {
  Strides strides{};
  Index step = 1;
  for (int axis = -1; axis >= -shape.rank(); --axis) {
    strides[target.rank() + axis] = shape[axis] == 1 ? 0 : step;
    step *= shape[axis];
  }
  return strides;
}

/// Where several strided operands keep the elements of a shape.
template <std::size_t Operands>
struct StridedLayout {
  using Offsets = std::array<Index, Operands>;

  StridedLayout() = default;
  StridedLayout(const Shape& shape, const std::array<Strides, Operands>& strides) {
    for (int axis = shape.rank() - 1; axis >= 0; --axis) {
      if (shape[axis] == 1) continue;
      Offsets along{};
      bool continues_run = rank > 0;
      for (std::size_t k = 0; k < Operands; ++k) {
        along[k] = strides[k][axis];
        continues_run = continues_run && along[k] == axis_steps[rank - 1][k] * sizes[rank - 1];
      }
      if (continues_run) {
        sizes[rank - 1] *= shape[axis];
      } else {
        sizes[rank] = shape[axis];
        axis_steps[rank++] = along;
      }
    }
  }

  /// For an element by its row-major index.
  HORO_HOST_DEVICE Offsets offsets_of(Index element) const {
    Offsets offsets{};
    for (int axis = 0; axis < rank; ++axis) {
      const Index rest = axis + 1 < rank ? element / sizes[axis] : 0;
      for (std::size_t k = 0; k < Operands; ++k)
        offsets[k] += (element - rest * sizes[axis]) * axis_steps[axis][k];
      element = rest;
    }
    return offsets;
  }

  // Innermost axis first, with neighbours merged where every operand allows it.
  std::array<Index, Shape::max_rank> sizes{1};
  std::array<Offsets, Shape::max_rank> axis_steps{};
  int rank = 0;
};

/// For tensors that are broadcast to `shape`.
template <class... Shapes>
StridedLayout<sizeof...(Shapes)> broadcast_layout(const Shape& shape, const Shapes&... operands) {
  return {shape, {broadcast_strides(operands, shape)...}};
}

}  // namespace horo::kernels
