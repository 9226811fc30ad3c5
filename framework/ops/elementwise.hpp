#pragma once

#include <horo/framework/tensor/tensor.hpp>

// Functions of each element of a floating tensor. All of them propagate NaN, so that none can hide a failure.
namespace horo {

Tensor exp(const Tensor& x);
Tensor expm1(const Tensor& x);
Tensor log(const Tensor& x);
Tensor log1p(const Tensor& x);
Tensor sqrt(const Tensor& x);
Tensor square(const Tensor& x);
Tensor pow(const Tensor& x, double exponent);
Tensor abs(const Tensor& x);
Tensor floor(const Tensor& x);
/// The gradient is zero where a bound applies.
Tensor clamp(const Tensor& x, double low, double high);

Tensor sin(const Tensor& x);
Tensor cos(const Tensor& x);
Tensor tan(const Tensor& x);
Tensor atan(const Tensor& x);
Tensor sinh(const Tensor& x);
Tensor cosh(const Tensor& x);
Tensor tanh(const Tensor& x);
Tensor asinh(const Tensor& x);
Tensor acosh(const Tensor& x);
Tensor atanh(const Tensor& x);

/// The usual activations. elu has α = 1, and gelu is the exact form, x·Φ(x).
Tensor relu(const Tensor& x);
Tensor leaky_relu(const Tensor& x, double slope);
Tensor elu(const Tensor& x);
Tensor gelu(const Tensor& x);
Tensor silu(const Tensor& x);
Tensor sigmoid(const Tensor& x);
/// ln(1 + eˣ), without overflow.
Tensor softplus(const Tensor& x);

/// In another element type; `x` itself if it has that type already. Integers are rounded towards zero, and
/// any number but zero is true.
Tensor cast(const Tensor& x, DType dtype);

}  // namespace horo
