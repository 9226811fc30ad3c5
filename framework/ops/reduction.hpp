#pragma once

#include <horo/framework/tensor/tensor.hpp>

// Reductions give the same bits on any number of threads. Integers and booleans sum to int64.
namespace horo {

/// Whether a reduced axis is removed, or kept with size 1 so that the result broadcasts against the input.
enum class Axis : std::uint8_t { drop, keep };

/// Over all elements, or along one axis, which counts from the end if it is negative.
Tensor sum(const Tensor& x);
Tensor mean(const Tensor& x);
Tensor sum(const Tensor& x, int axis, Axis reduced = Axis::drop);
Tensor mean(const Tensor& x, int axis, Axis reduced = Axis::drop);
/// The gradient goes to the first of equal extremes.
Tensor max(const Tensor& x, int axis, Axis reduced = Axis::drop);
Tensor min(const Tensor& x, int axis, Axis reduced = Axis::drop);
Tensor max(const Tensor& x);
Tensor min(const Tensor& x);

/// Over several axes, such as {0, 2}.
Tensor sum(const Tensor& x, const std::vector<int>& axes, Axis reduced = Axis::drop);
Tensor mean(const Tensor& x, const std::vector<int>& axes, Axis reduced = Axis::drop);
Tensor max(const Tensor& x, const std::vector<int>& axes, Axis reduced = Axis::drop);
Tensor min(const Tensor& x, const std::vector<int>& axes, Axis reduced = Axis::drop);
/// The variance, which divides by the count minus `ddof`.
Tensor var(const Tensor& x, const std::vector<int>& axes, Axis reduced = Axis::drop, Index ddof = 0);

/// Makes a reduction over several axes from `along(y, axis, Axis::drop)`, which reduces one.
Tensor reduce_axes(const Tensor& x, const std::vector<int>& axes, Axis reduced,
                   Tensor (*along)(const Tensor&, int, Axis));

/// The running sums along an axis.
Tensor cumsum(const Tensor& x, int axis);

/// Sums over the axes along which `shape` was broadcast: the reverse of broadcast_to.
Tensor sum_to(const Tensor& x, const Shape& shape);

/// The index of the largest value along `axis`, for each position in the other axes. A NaN counts as largest.
std::vector<Index> argmax(const Tensor& x, int axis = -1);
std::vector<Index> argmin(const Tensor& x, int axis = -1);

}  // namespace horo
