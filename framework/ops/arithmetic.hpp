#pragma once

#include <horo/framework/tensor/tensor.hpp>

// Elementwise arithmetic, with NumPy's broadcasting. Integers and booleans take the type of a floating
// operand. Among themselves and with whole numbers they give int64, but their quotient is float64.
namespace horo {

Tensor operator+(const Tensor& a, const Tensor& b);
Tensor operator-(const Tensor& a, const Tensor& b);
Tensor operator*(const Tensor& a, const Tensor& b);
Tensor operator/(const Tensor& a, const Tensor& b);
/// At a tie, the gradient goes to `a`. A NaN on either side is kept.
Tensor maximum(const Tensor& a, const Tensor& b);
Tensor minimum(const Tensor& a, const Tensor& b);

Tensor operator-(const Tensor& x);
Tensor operator+(const Tensor& x, double number);
Tensor operator-(const Tensor& x, double number);
Tensor operator*(const Tensor& x, double number);
Tensor operator/(const Tensor& x, double number);
Tensor operator+(double number, const Tensor& x);
Tensor operator-(double number, const Tensor& x);
Tensor operator*(double number, const Tensor& x);
Tensor operator/(double number, const Tensor& x);

}  // namespace horo
