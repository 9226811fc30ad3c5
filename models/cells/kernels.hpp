#pragma once

#include <cmath>

#include <horo/framework/core/device.hpp>
#include <horo/framework/core/index.hpp>

// Internal: the part of the negative binomial that is compiled for either device.
namespace horo::kernels {

/// For a count y: lnΓ(y + θ) - lnΓ(θ) - y·ln θ - lnΓ(y + 1), and its derivative in ln θ. Computed as written,
/// they would cancel for a large θ.
struct CountTerm {
  HORO_HOST_DEVICE CountTerm(double y, double theta) {
    constexpr int few = 10;
    const bool is_small = y < few && y == std::floor(y);
    // Γ(z + 1) = z·Γ(z) gives a small count's terms, and otherwise raises θ to where Stirling's series holds.
    const int steps = is_small ? static_cast<int>(y) : theta < few ? few : 0;
    double product = 1;
    for (int k = 0; k < steps; ++k) {
      product *= is_small ? (1 + k / theta) / (k + 1) : (theta + k) / (theta + k + y);
      derivative += is_small ? -k / (theta + k) : theta * y / ((theta + k) * (theta + k + y));
    }
    value = std::log(product);
    if (is_small) return;
    const double raised = theta + steps;
    const double growth = std::log1p(y / raised);
    // NOLINTNEXTLINE(concurrency-mt-unsafe): it writes signgam, which nothing reads.
    const double log_factorial = std::lgamma(y + 1);
    value += (y + raised - 0.5) * growth - y + remainder(y + raised) - remainder(raised) +
             y * std::log1p(steps / theta) - log_factorial;
    derivative += theta * (growth + y / (2 * raised * (raised + y)) + slope(y + raised) - slope(raised)) - y;
  }

  /// Of Stirling's series, and its derivative.
  HORO_HOST_DEVICE static double remainder(double z) {
    return (1.0 / 12 - (1.0 / 360 - (1.0 / 1260 - 1 / (1680 * z * z)) / (z * z)) / (z * z)) / z;
  }
  HORO_HOST_DEVICE static double slope(double z) {
    return -(1.0 / 12 - (1.0 / 120 - (1.0 / 252 - 1 / (240 * z * z)) / (z * z)) / (z * z)) / (z * z);
  }

  double value = 0;
  double derivative = 0;
};

/// Sums those over a cell's genes, and keeps each derivative. Most counts are 0 or 1, for which both are 0.
template <class T>
struct CountTerms {
  T* sums;
  T* derivatives;
  const T* counts;
  const T* thetas;
  Index genes;

  HORO_HOST_DEVICE void operator()(Index cell) const {
    double total = 0;
    for (Index gene = 0, place = cell * genes; gene < genes; ++gene, ++place) {
      derivatives[place] = 0;
      if (counts[place] == 0 || counts[place] == 1) continue;
      const CountTerm term(counts[place], thetas[gene]);
      total += term.value;
      derivatives[place] = static_cast<T>(term.derivative);
    }
    sums[cell] = static_cast<T>(total);
  }
};

}  // namespace horo::kernels
