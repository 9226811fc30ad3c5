#include <bit>
#include <cmath>
#include <cstdint>

#include <horo/framework/backend/cpu/eigen.hpp>
#include <horo/framework/backend/cpu/gamma_functions.hpp>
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

double log_gamma_rise(double x, double step, int derivative) { return gamma::log_rise(x, step, derivative); }
double gamma_draw_derivative(double shape, double draw) { return gamma::draw_derivative(shape, draw); }

}  // namespace horo::kernels
