#pragma once

#include <horo/framework/tensor/tensor.hpp>

// Ops that move elements. Those that keep rows whole also keep their manifold.
namespace horo {

/// Shares its storage with `x`.
Tensor reshape(const Tensor& x, const Shape& shape);
/// With a new axis of size 1 at the end.
Tensor as_column(const Tensor& x);
/// Swaps two axes, by default the last two.
Tensor transpose(const Tensor& x, int first = -2, int second = -1);
Tensor broadcast_to(const Tensor& x, const Shape& shape);
/// The indices begin ... end - 1 along `axis`.
Tensor slice(const Tensor& x, int axis, Index begin, Index end);
Tensor concatenate(const std::vector<Tensor>& parts, int axis);

/// The slices `rows` of the first axis. The gradient is sparse, so its cost does not grow with the table.
Tensor gather_rows(const Tensor& table, std::span<const Index> rows);
/// Overwrites the slices `rows` of `table`. Not recorded.
void scatter_rows(const Tensor& table, std::span<const Index> rows, const Tensor& values);

}  // namespace horo
