#pragma once

#include <horo/framework/tensor/tensor.hpp>

// For small matrices [..., n, n]. They are factorised in float64, whatever the tensors hold.
namespace horo {

/// The x with a · x = b, for b [..., n, k] or one vector [n]. The leading axes broadcast. A singular matrix
/// throws NumericalError.
Tensor solve(const Tensor& a, const Tensor& b);
/// The lower triangular L with L · Lᵀ = a, for a symmetric `a`. One that is not positive definite throws
/// NumericalError.
Tensor cholesky(const Tensor& a);

}  // namespace horo
