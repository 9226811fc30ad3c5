#include <cmath>
#include <limits>
#include <numbers>

#include <horo/framework/autodiff/tape.hpp>
#include <horo/framework/backend/cpu/special.hpp>
#include <horo/framework/core/error.hpp>
#include <horo/framework/distributions/kernels.hpp>
#include <horo/framework/distributions/scalar_ops.hpp>
#include <horo/framework/ops/kernels/elementwise.hpp>
#include <horo/framework/ops/ops.hpp>
#include <horo/framework/tensor/launch.hpp>

namespace horo::scalar_ops {
namespace {

// A function of two float64 tensors of one shape, element by element.
using OfTwo = std::function<Tensor(const Tensor&, const Tensor&)>;

// A special function costs as much as hundreds of vectorised additions.
template <class Function>
Tensor each_pair(kernels::Launch& on, const Function& function, const Tensor& x, const Tensor& y) {
  constexpr Index cost = 256;
  Tensor result = on.empty(x.shape(), DType::float64);
  on.each(x.size(),
          kernels::MapElements<Function, double, 2>{
              function, on.write<double>(result), {on.read<double>(x), on.read<double>(y)}},
          cost);
  return result;
}

// For a function that kernels.cu compiles.
template <class Function>
OfTwo on_any_device(Function function) {
  return [function](const Tensor& x, const Tensor& y) {
    kernels::Launch on(kernels::device_for(x, y));
    return each_pair(on, function, x, y);
  };
}

// For those that no training step needs.
OfTwo on_cpu(const std::function<double(double, double)>& function) {
  return [function](const Tensor& x, const Tensor& y) {
    kernels::Launch on(Device::cpu);
    return each_pair(on, std::cref(function), x, y);
  };
}

// value(x, y), with broadcasting. The partial derivatives `by_x` and `by_y` take (result, y) if
// `by_result`, and (x, y) otherwise.
Tensor op_of_two(const Tensor& given_x, const Tensor& given_y, const OfTwo& value, const OfTwo& by_x,
                 const OfTwo& by_y, bool by_result = false) {
  const Shape shape = broadcast("a distribution's parameters", given_x.shape(), given_y.shape());
  const Tensor x = broadcast_to(cast(given_x, DType::float64), shape);
  const Tensor y = broadcast_to(cast(given_y, DType::float64), shape);
  const Tensor result = value(x, y);
  return record(result, {x, y}, [=, at = by_result ? result.detach() : x](const Tensor& grad) {
    if (x.tracked()) x.add_grad(grad * by_x(at, y));
    if (y.tracked()) y.add_grad(grad * by_y(at, y));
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

OfTwo part_of_kl_series(kernels::KlSeries::Part part, double alpha) {
  return [=](const Tensor& t, const Tensor& beta) {
    kernels::Launch on(kernels::device_for(t, beta));
    auto* refusal =
        kernels::open_report<kernels::Refusal>(on.device(), &typeid(part), [alpha](const auto& report) {
          if (report.count == 0) return;
          throw NumericalError(
              "kl_divergence: received centres too far apart for its series at d = {} and s = {:g}, expected "
              "nearer ones or a larger s",
              2 * alpha, report.first_value + 2 * alpha - 1);
        });
    Tensor sums = each_pair(on, kernels::KlSeries{part, alpha, refusal}, t, beta);
    on.finish();
    return sums;
  };
}

template <class Draw, class... Arguments>
void draw_in_chunks(kernels::Launch& on, Index count, Random& random, const Arguments&... arguments) {
  const std::uint64_t seed = random.bits();
  std::vector<Random> generators;
  for (Index first = 0; first < count; first += kernels::DrawChunks::size)
    generators.emplace_back(seed + first);
  on.each(std::ssize(generators), Draw{{on.read(generators), count}, arguments...}, elements_per_task);
}

}  // namespace

Tensor log_gamma_rise(const Tensor& beta, double alpha, int derivative) {
  return op_of_two(beta, Tensor::scalar(alpha), on_any_device(kernels::LogGammaRise{derivative}),
                   on_any_device(kernels::LogGammaRise{derivative + 1}), nullptr);
}

Tensor beta_odds_cdf(const Tensor& odds, double alpha, const Tensor& beta) {
  const BetaOdds distribution{alpha};
  return op_of_two(odds, beta, on_cpu(std::bind_front(&BetaOdds::cdf, distribution)),
                   on_cpu(std::bind_front(&BetaOdds::density, distribution)),
                   on_cpu(std::bind_front(&BetaOdds::cdf_by_beta, distribution)));
}

Tensor beta_odds_quantile(const Tensor& probability, double alpha, const Tensor& beta) {
  require_probabilities(probability);
  const BetaOdds distribution{alpha};
  const auto quantile = [distribution](double p, double b) {
    return quantile_of([&](double odds) { return distribution.cdf(odds, b); }, p);
  };
  const auto by_probability = [distribution](double odds, double b) {
    return 1 / distribution.density(odds, b);
  };
  const auto by_beta = [distribution](double odds, double b) {
    return odds == 0 ? 0 : -distribution.cdf_by_beta(odds, b) / distribution.density(odds, b);
  };
  return op_of_two(probability, beta, on_cpu(quantile), on_cpu(by_probability), on_cpu(by_beta), true);
}

Tensor chi_cdf(const Tensor& length, Index dim) {
  return op_of_two(length, Tensor::scalar(static_cast<double>(dim)), on_cpu(chi_cdf_at),
                   on_cpu(chi_density_at), nullptr);
}

Tensor chi_quantile(const Tensor& probability, Index dim) {
  require_probabilities(probability);
  const auto quantile = [](double p, double d) {
    return quantile_of([&](double length) { return chi_cdf_at(length, d); }, p);
  };
  return op_of_two(probability, Tensor::scalar(static_cast<double>(dim)), on_cpu(quantile),
                   on_cpu([](double length, double d) { return 1 / chi_density_at(length, d); }), nullptr,
                   true);
}

Tensor kl_series(const Tensor& t, double alpha, const Tensor& beta) {
  using enum kernels::KlSeries::Part;
  return op_of_two(t, beta, part_of_kl_series(value, alpha), part_of_kl_series(by_t, alpha),
                   part_of_kl_series(by_beta, alpha));
}

Tensor standard_normal(const Shape& shape, Random& random, DType dtype) {
  kernels::Launch on(current_device());
  Tensor draws = on.empty(shape, dtype);
  dispatch(dtype, [&]<class T>() {
    draw_in_chunks<kernels::DrawNormal<T>>(on, draws.size(), random, on.write<T>(draws));
  });
  return draws;
}

Tensor standard_gamma(const Tensor& shapes, Random& random) {
  kernels::Launch on(kernels::device_for(shapes));
  const Tensor draws = on.empty(shapes.shape(), DType::float64);
  draw_in_chunks<kernels::DrawGamma>(on, draws.size(), random, on.write<double>(draws),
                                     on.read<double>(shapes));
  return record(draws, {shapes}, [shapes, drawn = draws.detach()](const Tensor& grad) {
    shapes.add_grad(grad * on_any_device(kernels::GammaDrawDerivative{})(shapes, drawn));
  });
}

}  // namespace horo::scalar_ops
