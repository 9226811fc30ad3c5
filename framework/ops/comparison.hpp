#pragma once

#include <horo/framework/ops/reduction.hpp>

// Ops that give or take boolean tensors, with NumPy's broadcasting.
namespace horo {

Tensor operator<(const Tensor& a, const Tensor& b);
Tensor operator<=(const Tensor& a, const Tensor& b);
Tensor operator>(const Tensor& a, const Tensor& b);
Tensor operator>=(const Tensor& a, const Tensor& b);
Tensor equal(const Tensor& a, const Tensor& b);
Tensor not_equal(const Tensor& a, const Tensor& b);

Tensor operator<(const Tensor& x, double number);
Tensor operator<=(const Tensor& x, double number);
Tensor operator>(const Tensor& x, double number);
Tensor operator>=(const Tensor& x, double number);
Tensor equal(const Tensor& x, double number);
Tensor not_equal(const Tensor& x, double number);

Tensor logical_and(const Tensor& a, const Tensor& b);
Tensor logical_or(const Tensor& a, const Tensor& b);
Tensor logical_not(const Tensor& x);

/// Whether any element is true, or all are: of the whole tensor, or along an axis.
bool any(const Tensor& x);
bool all(const Tensor& x);
Tensor any(const Tensor& x, int axis, Axis reduced = Axis::drop);
Tensor all(const Tensor& x, int axis, Axis reduced = Axis::drop);

/// `a` where the boolean `condition` holds, and `b` elsewhere. The side that is not taken gets the gradient
/// 0. If both are points of one manifold and whole rows are chosen, so is the result.
Tensor where(const Tensor& condition, const Tensor& a, const Tensor& b);
Tensor where(const Tensor& condition, const Tensor& a, double b);
Tensor where(const Tensor& condition, double a, const Tensor& b);

/// The last two axes with zeros above, or below, the diagonal that starts `offset` columns to the right.
Tensor tril(const Tensor& x, Index offset = 0);
Tensor triu(const Tensor& x, Index offset = 0);

}  // namespace horo
