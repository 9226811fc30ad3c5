#pragma once

#include <horo/framework/tensor/tensor.hpp>

// Ops that move elements. Those that keep rows whole also keep their manifold.
namespace horo {

/// Shares its storage with `x`.
Tensor reshape(const Tensor& x, const Shape& shape);
/// With a new axis of size 1 at the end.
Tensor as_column(const Tensor& x);
/// With a new axis of size 1 that has the index `axis`, and without such an axis.
Tensor expand_dims(const Tensor& x, int axis);
Tensor squeeze(const Tensor& x, int axis);
/// Axis i of the result is `axes[i]` of `x`.
Tensor permute(const Tensor& x, const std::vector<int>& axes);
/// Swaps two axes, by default the last two.
Tensor transpose(const Tensor& x, int first = -2, int second = -1);
Tensor broadcast_to(const Tensor& x, const Shape& shape);
/// The indices begin ... end - 1 along `axis`.
Tensor slice(const Tensor& x, int axis, Index begin, Index end);
Tensor concatenate(const std::vector<Tensor>& parts, int axis);
/// Joins tensors of one shape along a new axis, and takes them apart again.
Tensor stack(const std::vector<Tensor>& parts, int axis = 0);
std::vector<Tensor> unstack(const Tensor& x, int axis = 0);
/// With slices of `value` before and after those of an axis, or those of every axis.
Tensor pad(const Tensor& x, int axis, Index before, Index after, double value = 0);
Tensor pad(const Tensor& x, const std::vector<std::pair<Index, Index>>& widths, double value = 0);

/// The slices `rows` of the first axis. The gradient is sparse, so its cost does not grow with the table.
Tensor gather_rows(const Tensor& table, std::span<const Index> rows);
/// `count` slices, of which slice i is the sum of those of `values` whose entry in `rows` is i.
Tensor sum_rows(const Tensor& values, std::span<const Index> rows, Index count);
/// Overwrites the slices `rows` of `table`. Not recorded.
void scatter_rows(const Tensor& table, std::span<const Index> rows, const Tensor& values);

}  // namespace horo
