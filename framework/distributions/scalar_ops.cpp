#include <cmath>
#include <limits>
#include <numbers>

#include <horo/framework/autodiff/tape.hpp>
#include <horo/framework/backend/cpu/special.hpp>
#include <horo/framework/core/error.hpp>
#include <horo/framework/distributions/scalar_ops.hpp>
#include <horo/framework/ops/ops.hpp>

namespace horo::scalar_ops {
namespace {

// These functions cost as much as some dozens of additions.
constexpr Index special_values_per_task = 1024;

using OfTwo = std::function<double(double, double)>;

Tensor each_pair(const OfTwo& function, const Tensor& x, const Tensor& y) {
  Tensor result = Tensor::empty(x.shape(), DType::float64);
  parallel_for(x.size(), special_values_per_task, [&](Index begin, Index end) {
    std::transform(x.data<double>() + begin, x.data<double>() + end, y.data<double>() + begin,
                   result.data<double>() + begin, std::cref(function));
  });
  return result;
}

// value(x, y), with broadcasting. The partial derivatives `by_x` and `by_y` take (result, y) if
// `by_result`, and (x, y) otherwise.
Tensor op_of_two(const Tensor& given_x, const Tensor& given_y, const OfTwo& value, const OfTwo& by_x,
                 const OfTwo& by_y, bool by_result = false) {
  const Shape shape = broadcast("a distribution's parameters", given_x.shape(), given_y.shape());
  const Tensor x = broadcast_to(cast(given_x, DType::float64), shape);
  const Tensor y = broadcast_to(cast(given_y, DType::float64), shape);
  const Tensor result = each_pair(value, x, y);
  return record(result, {x, y}, [=, at = by_result ? result.detach() : x](const Tensor& grad) {
    if (x.tracked()) x.add_grad(grad * each_pair(by_x, at, y));
    if (y.tracked()) y.add_grad(grad * each_pair(by_y, at, y));
  });
}

void require_probabilities(const Tensor& values) {
  for (const double value : values.to_vector()) {
    if (!(value >= 0 && value <= 1))
      throw InputError("radial_quantile: received {}, expected a probability from 0 to 1", value);
  }
}

// The least x at which `cdf` reaches the probability.
double quantile_of(const std::function<double(double)>& cdf, double probability) {
  return probability == 1 ? INFINITY
                          : kernels::first_reaching(cdf, probability, std::numeric_limits<double>::max());
}

struct BetaOdds {
  double alpha;

  double cdf(double odds, double beta) const {
    return odds < 1 ? kernels::incomplete_beta(alpha, beta, odds / (1 + odds))
                    : 1 - kernels::incomplete_beta(beta, alpha, 1 / (1 + odds));
  }
  double density(double odds, double beta) const {
    if (odds == 0 || std::isinf(odds)) return 0;
    return std::exp(kernels::log_gamma_rise(beta, alpha) - kernels::log_gamma_rise(1, alpha - 1) +
                    (alpha - 1) * std::log(odds) - (alpha + beta) * std::log1p(odds));
  }
  // There is no closed form. Five-point differences give nine digits.
  double cdf_by_beta(double odds, double beta) const {
    const double step = 1e-3 * beta;
    const auto across = [&](double h) { return cdf(odds, beta + h) - cdf(odds, beta - h); };
    return (8 * across(step) - across(2 * step)) / (12 * step);
  }
};

double chi_cdf_at(double length, double dim) {
  return kernels::incomplete_gamma(dim / 2, length * length / 2);
}

double chi_density_at(double length, double dim) {
  if (length == 0 || std::isinf(length)) return 0;
  return std::exp((dim - 1) * std::log(length) - length * length / 2 - (dim / 2 - 1) * std::numbers::ln2 -
                  kernels::log_gamma_rise(1, dim / 2 - 1));
}

struct KlSums {
  double value = 0;
  double by_t = 0;
  double by_beta = 0;
};

// For even d the series ends after α - 1 terms. For odd d the terms fall like tᵏ / k^(d + β).
KlSums kl_sums(double t, double alpha, double beta) {
  constexpr int most_terms = 1'000'000;
  KlSums sums;
  double term_over_t = 1;
  double harmonic = 0;
  for (int k = 1; k <= most_terms; ++k) {
    const double inverse = 1 / (alpha + beta + k - 1);
    term_over_t *= (k - alpha) * inverse * (k > 1 ? t : 1);
    harmonic += inverse;
    const double term = term_over_t * t / k;
    sums = {sums.value + term, sums.by_t + term_over_t, sums.by_beta - term * harmonic};
    if (!(std::abs(term_over_t) > 1e-17)) return sums;
  }
  if (std::abs(term_over_t) < 1e-8) return sums;
  throw NumericalError(
      "kl_divergence: received centres too far apart for its series at d = {} and s = {:g}, expected nearer "
      "ones or a larger s",
      2 * alpha, beta + 2 * alpha - 1);
}

// Calls draw(random, begin, end) on fixed chunks, each with a generator of its own.
template <class Draw>
void draw_in_chunks(Index count, Random& random, const Draw& draw) {
  const std::uint64_t seed = random.bits();
  parallel_for(count, 4 * special_values_per_task, [&](Index begin, Index end) {
    Random own(seed + begin);
    draw(own, begin, end);
  });
}

}  // namespace

Tensor log_gamma_rise(const Tensor& beta, double alpha, int derivative) {
  const auto order = [](int count) {
    return [count](double x, double step) { return kernels::log_gamma_rise(x, step, count); };
  };
  return op_of_two(beta, Tensor::scalar(alpha), order(derivative), order(derivative + 1), nullptr);
}

Tensor beta_odds_cdf(const Tensor& odds, double alpha, const Tensor& beta) {
  const BetaOdds distribution{alpha};
  return op_of_two(odds, beta, std::bind_front(&BetaOdds::cdf, distribution),
                   std::bind_front(&BetaOdds::density, distribution),
                   std::bind_front(&BetaOdds::cdf_by_beta, distribution));
}

Tensor beta_odds_quantile(const Tensor& probability, double alpha, const Tensor& beta) {
  require_probabilities(probability);
  const BetaOdds distribution{alpha};
  return op_of_two(
      probability, beta,
      [distribution](double p, double b) {
        return quantile_of([&](double odds) { return distribution.cdf(odds, b); }, p);
      },
      [distribution](double odds, double b) { return 1 / distribution.density(odds, b); },
      [distribution](double odds, double b) {
        return odds == 0 ? 0 : -distribution.cdf_by_beta(odds, b) / distribution.density(odds, b);
      },
      true);
}

Tensor chi_cdf(const Tensor& length, Index dim) {
  return op_of_two(length, Tensor::scalar(static_cast<double>(dim)), chi_cdf_at, chi_density_at, nullptr);
}

Tensor chi_quantile(const Tensor& probability, Index dim) {
  require_probabilities(probability);
  return op_of_two(
      probability, Tensor::scalar(static_cast<double>(dim)),
      [](double p, double d) { return quantile_of([&](double length) { return chi_cdf_at(length, d); }, p); },
      [](double length, double d) { return 1 / chi_density_at(length, d); }, nullptr, true);
}

Tensor kl_series(const Tensor& t, double alpha, const Tensor& beta) {
  const auto part = [alpha](double KlSums::* member) {
    return [alpha, member](double at, double b) { return kl_sums(at, alpha, b).*member; };
  };
  return op_of_two(t, beta, part(&KlSums::value), part(&KlSums::by_t), part(&KlSums::by_beta));
}

Tensor standard_normal(const Shape& shape, Random& random, DType dtype) {
  Tensor draws = Tensor::empty(shape, dtype);
  dispatch(dtype, [&]<class T>() {
    draw_in_chunks(draws.size(), random, [out = draws.data<T>()](Random& own, Index begin, Index end) {
      for (Index i = begin; i < end; i += 2) {
        const auto [first, second] = own.normal_pair();
        out[i] = static_cast<T>(first);
        if (i + 1 < end) out[i + 1] = static_cast<T>(second);
      }
    });
  });
  return draws;
}

Tensor standard_gamma(const Tensor& shapes, Random& random) {
  // Smaller draws would overflow derivatives. They put a Möbius draw far past the boundary either way.
  static constexpr double smallest_draw = 1e-60;
  const Tensor draws = Tensor::empty(shapes.shape(), DType::float64);
  draw_in_chunks(
      draws.size(), random,
      [in = shapes.data<double>(), out = draws.data<double>()](Random& own, Index begin, Index end) {
        for (Index i = begin; i < end; ++i) out[i] = std::max(own.gamma(in[i]), smallest_draw);
      });
  return record(draws, {shapes}, [shapes, drawn = draws.detach()](const Tensor& grad) {
    shapes.add_grad(grad * each_pair(kernels::gamma_draw_derivative, shapes, drawn));
  });
}

}  // namespace horo::scalar_ops
