#pragma once

#include <horo/framework/ops/reduction.hpp>

namespace horo {

/// [..., n, k] times [..., k, m] gives [..., n, m]. The leading axes broadcast, and either side may be a
/// vector.
Tensor matmul(const Tensor& a, const Tensor& b);
/// x · weightᵀ + bias: [..., in], [out, in] and, if it is defined, [out] give [..., out].
Tensor linear(const Tensor& x, const Tensor& weight, const Tensor& bias = {});

/// The inner products of matching rows, with broadcasting.
Tensor dot(const Tensor& a, const Tensor& b, Axis reduced = Axis::drop);
/// The Euclidean length of each row. Its gradient at zero is zero.
Tensor norm(const Tensor& x, Axis reduced = Axis::drop);
/// |x[i] - y[j]|² for [..., n, d] and [..., m, d], as [..., n, m]. Exact for near rows, since it takes their
/// differences.
Tensor pairwise_squares(const Tensor& x, const Tensor& y);

}  // namespace horo
