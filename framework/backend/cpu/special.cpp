#include <bit>
#include <cmath>
#include <cstdint>

#include <horo/framework/backend/cpu/eigen.hpp>
#include <horo/framework/backend/cpu/special.hpp>

namespace horo::kernels {

double incomplete_beta(double a, double b, double x) { return Eigen::numext::betainc(a, b, x); }

double inverse_incomplete_beta(double a, double b, double probability) {
  return first_reaching([&](double x) { return incomplete_beta(a, b, x); }, probability, 1);
}

double incomplete_gamma(double shape, double x) {
  return std::isinf(x) ? 1 : Eigen::numext::igamma(shape, x);
}

// Positive doubles sort like their bit patterns, so bisecting the bits finds a root of any magnitude.
double first_reaching(const std::function<double(double)>& rising, double level, double high) {
  if (rising(0) >= level) return 0;
  std::uint64_t below = 0;
  auto above = std::bit_cast<std::uint64_t>(high);
  while (above - below > 1) {
    const std::uint64_t middle = below + (above - below) / 2;
    (rising(std::bit_cast<double>(middle)) < level ? below : above) = middle;
  }
  return std::bit_cast<double>(above);
}

double log_gamma_rise(double x, double step, int derivative) {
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

double gamma_draw_derivative(double shape, double draw) {
  // Eigen's series is cut off too early for larger shapes. There the expansion in 1 / shape
  // is good to six digits.
  constexpr double large = 2000;
  if (shape <= large) return Eigen::numext::gamma_sample_der_alpha(shape, draw);
  const double excess = draw / shape - 1;
  return (excess == 0 ? 1 : (1 + excess) * std::log1p(excess) / excess) + 1 / (6 * shape);
}

}  // namespace horo::kernels
