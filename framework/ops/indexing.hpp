#pragma once

#include <optional>

#include <horo/framework/tensor/tensor.hpp>

// Ops that choose elements by position, with NumPy's meaning. Indices are int64, and a negative one counts
// from the end. One that is out of range is an error.
namespace horo {

/// Python's start:stop:step. What is left out takes the whole axis, and ends beyond the axis stop at its
/// edge.
struct Slice {
  std::optional<Index> start = std::nullopt;
  std::optional<Index> stop = std::nullopt;
  Index step = 1;
};

/// A slice of each of the first axes: x[1:, ::2] is slice(x, {{.start = 1}, {.step = 2}}).
Tensor slice(const Tensor& x, const std::vector<Slice>& slices);
Tensor flip(const Tensor& x, int axis);

/// The slices at `indices`, whose axes take the place of `axis`. With one index, that axis is dropped.
Tensor take(const Tensor& x, const Tensor& indices, int axis);
Tensor take(const Tensor& x, Index index, int axis);
/// The slices for which the boolean vector `condition` holds.
Tensor compress(const Tensor& condition, const Tensor& x, int axis);
/// The flat positions of the true elements.
Tensor flatnonzero(const Tensor& condition);

/// PyTorch's gather: on axis 1, result[i, j] = x[i, indices[i, j]]. The other axes broadcast.
Tensor take_along_axis(const Tensor& x, const Tensor& indices, int axis);
/// PyTorch's scatter: a copy of `x` with `values` at those places. The last of repeated indices wins.
Tensor put_along_axis(const Tensor& x, const Tensor& indices, const Tensor& values, int axis);
/// PyTorch's scatter_add: the same, but `values` are added.
Tensor add_along_axis(const Tensor& x, const Tensor& indices, const Tensor& values, int axis);

/// With a new last axis of size `classes`, which is 1 at each index and 0 elsewhere. It refuses negative
/// ones.
Tensor one_hot(const Tensor& indices, Index classes, DType dtype);
/// The diagonal of the last two axes.
Tensor diagonal(const Tensor& x);

/// In ascending order along an axis. Equal values keep their order, and NaN comes last.
Tensor sort(const Tensor& x, int axis = -1);
Tensor argsort(const Tensor& x, int axis = -1);

struct TopK {
  Tensor values;
  Tensor indices;
};
/// The k largest along an axis, largest first. A NaN counts as largest, and the first of equal values wins.
TopK topk(const Tensor& x, Index k, int axis = -1);

}  // namespace horo
