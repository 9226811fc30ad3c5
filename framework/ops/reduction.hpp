#pragma once

#include <horo/framework/tensor/tensor.hpp>

// Reductions give the same bits on any number of threads.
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

/// Sums over the axes along which `shape` was broadcast: the reverse of broadcast_to.
Tensor sum_to(const Tensor& x, const Shape& shape);

/// The index of the largest value along `axis`, for each position in the other axes. A NaN counts as largest.
std::vector<Index> argmax(const Tensor& x, int axis = -1);

}  // namespace horo
