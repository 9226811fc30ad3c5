#pragma once

#include <horo/framework/core/error.hpp>
#include <horo/framework/tensor/tensor.hpp>

namespace horo {

/// Any shape seen as [outer, length, inner] around one of its axes, for ops that work along that axis.
struct AroundAxis {
  AroundAxis(const Shape& shape, int axis)
      : outer(shape.size(0, shape.axis_index(axis))),
        length(shape[axis]),
        inner(shape.size(shape.axis_index(axis) + 1, shape.rank())) {}

  HORO_HOST_DEVICE Index offset(Index before, Index along, Index after) const {
    return (before * length + along) * inner + after;
  }
  /// The lines along the axis, and the offset of one.
  Index lines() const { return outer * inner; }
  HORO_HOST_DEVICE Index start_of(Index line) const { return offset(line / inner, 0, line % inner); }

  Index outer;
  Index length;
  Index inner;
};

inline void require_elements(std::string_view op, const Tensor& x, int axis) {
  if (x.shape()[axis] == 0) {
    throw InputError("{}: received shape {}, expected elements along axis {}", op, to_string(x.shape()),
                     axis);
  }
}

}  // namespace horo
