#pragma once

#include <cmath>

#include <horo/framework/core/device.hpp>

namespace horo::kernels {

/// a·x + b·y, accurate to the last digits, and exactly zero if the terms are opposite. It is Kahan's sum of
/// two products: the second fma recovers what rounding took from `product`.
template <class T>
HORO_HOST_DEVICE T exact_mix(T a, T x, T b, T y) {
  const T product = b * y;
  return std::fma(a, x, product) + std::fma(b, y, -product);
}

}  // namespace horo::kernels
