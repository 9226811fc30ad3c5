#include <bit>
#include <cstdint>

#include <horo/framework/kernels/eigen.hpp>
#include <horo/framework/kernels/special.hpp>

namespace horo::kernels {

double incomplete_beta(double a, double b, double x) { return Eigen::numext::betainc(a, b, x); }

// Positive doubles are in the order of their bits, so bisecting those finds a root of any size to the last
// digit.
double inverse_incomplete_beta(double a, double b, double probability) {
  if (probability <= 0) return 0;
  std::uint64_t low = 0;
  auto high = std::bit_cast<std::uint64_t>(1.0);
  while (high - low > 1) {
    const std::uint64_t middle = low + (high - low) / 2;
    (incomplete_beta(a, b, std::bit_cast<double>(middle)) < probability ? low : high) = middle;
  }
  return std::bit_cast<double>(high);
}

}  // namespace horo::kernels
