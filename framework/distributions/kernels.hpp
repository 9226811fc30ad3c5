#pragma once

#include <limits>

#include <horo/framework/backend/cpu/gamma_functions.hpp>
#include <horo/framework/core/random.hpp>
#include <horo/framework/device/atomics.hpp>

// Internal: the special functions and draws that training needs, for either device.
namespace horo::kernels {

struct LogGammaRise {
  int derivative;
  HORO_HOST_DEVICE double operator()(double x, double step) const {
    return gamma::log_rise(x, step, derivative);
  }
};

struct GammaDrawDerivative {
  HORO_HOST_DEVICE double operator()(double shape, double draw) const {
    return gamma::draw_derivative(shape, draw);
  }
};

/// The sum over k ≥ 1 of tᵏ·(1 - α)ₖ / (k·(α + β)ₖ), or a derivative of it. For even d the series ends after
/// α - 1 terms. For odd d the terms fall like tᵏ / k^(d + β).
struct KlSeries {
  enum class Part : std::uint8_t { value, by_t, by_beta };
  Part part;
  double alpha;
  /// Gets β where the series does not converge.
  Refusal* refusal;

  HORO_HOST_DEVICE double operator()(double t, double beta) const {
    constexpr int most_terms = 1'000'000;
    double sum = 0;
    double term_over_t = 1;
    double harmonic = 0;
    for (int k = 1; k <= most_terms; ++k) {
      const double inverse = 1 / (alpha + beta + k - 1);
      term_over_t *= (k - alpha) * inverse * (k > 1 ? t : 1);
      harmonic += inverse;
      const double term = term_over_t * t / k;
      sum += part == Part::value ? term : part == Part::by_t ? term_over_t : -term * harmonic;
      if (!(std::fabs(term_over_t) > 1e-17)) return sum;
    }
    if (!(std::fabs(term_over_t) < 1e-8)) refusal->add(beta);
    return sum;
  }
};

/// An item is a chunk of draws, which has a generator of its own. Both devices thus draw the same numbers.
struct DrawChunks {
  static constexpr Index size = 4096;
  const Random* generators;
  Index count;

  HORO_HOST_DEVICE Index end_of(Index chunk) const {
    return (chunk + 1) * size < count ? (chunk + 1) * size : count;
  }
};

template <class T>
struct DrawNormal {
  DrawChunks chunks;
  T* out;

  HORO_HOST_DEVICE void operator()(Index chunk) const {
    Random random = chunks.generators[chunk];
    for (Index i = chunk * DrawChunks::size, end = chunks.end_of(chunk); i < end; i += 2) {
      const std::array<double, 2> pair = random.normal_pair();
      out[i] = static_cast<T>(pair[0]);
      if (i + 1 < end) out[i + 1] = static_cast<T>(pair[1]);
    }
  }
};

struct DrawGamma {
  DrawChunks chunks;
  double* out;
  const double* shapes;

  HORO_HOST_DEVICE void operator()(Index chunk) const {
    // Smaller draws would overflow derivatives. They put a Möbius draw far past the boundary either way.
    constexpr double smallest_draw = 1e-60;
    Random random = chunks.generators[chunk];
    for (Index i = chunk * DrawChunks::size; i < chunks.end_of(chunk); ++i) {
      // A step on the GPU checks the shapes later, and with a bad one no draw would ever be accepted.
      const bool is_valid = shapes[i] > 0 && shapes[i] <= std::numeric_limits<double>::max();
      const double draw = is_valid ? random.gamma(shapes[i]) : 1;
      out[i] = draw < smallest_draw ? smallest_draw : draw;
    }
  }
};

}  // namespace horo::kernels
