#pragma once

#include <cmath>

#include <horo/framework/backend/cpu/eigen.hpp>
#include <horo/framework/core/device.hpp>

// The definitions of two functions of cpu/special.hpp, for either device.
namespace horo::kernels::gamma {

HORO_HOST_DEVICE inline double log_rise(double x, double step, int derivative) {
  // From here on the plain difference cancels, and Stirling's series has converged.
  constexpr double large = 200;
  const auto rise = [&](const auto& function) { return function(x + step) - function(x); };
  if (x < large) {
    if (derivative == 0) return rise([](double z) { return Eigen::numext::lgamma(z); });
    return rise([&](double z) { return Eigen::numext::polygamma(derivative - 1.0, z); });
  }
  const double log_ratio = std::log1p(step / x);
  const double inverse_fall = step / x / (x + step);
  if (derivative == 0) {
    return (x - 0.5) * log_ratio + step * (std::log(x + step) - 1) - inverse_fall / 12 +
           rise([](double z) { return (1 / (1260 * z * z) - 1.0 / 360) / (z * z * z); });
  }
  if (derivative == 1) {
    return log_ratio + inverse_fall / 2 +
           rise([](double z) { return (1 / (120 * z * z) - 1.0 / 12) / (z * z); });
  }
  return rise([](double z) { return (0.5 + (1.0 / 6 - 1 / (30 * z * z)) / z) / (z * z); }) - inverse_fall;
}

HORO_HOST_DEVICE inline double draw_derivative(double shape, double draw) {
  // Eigen's series is cut off too early for larger shapes. There the expansion in 1 / shape
  // is good to six digits.
  constexpr double large = 2000;
  if (shape <= large) return Eigen::numext::gamma_sample_der_alpha(shape, draw);
  const double excess = draw / shape - 1;
  return (excess == 0 ? 1 : (1 + excess) * std::log1p(excess) / excess) + 1 / (6 * shape);
}

}  // namespace horo::kernels::gamma
