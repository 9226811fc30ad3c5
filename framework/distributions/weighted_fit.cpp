#include <algorithm>

#include <horo/framework/backend/cpu/vector_math.hpp>
#include <horo/framework/core/error.hpp>
#include <horo/framework/distributions/weighted_fit.hpp>
#include <horo/framework/ops/ops.hpp>

namespace horo {
namespace {

double length_of(const PointCloud::Point& vector) {
  return std::sqrt(kernels::dot(vector.data(), vector.data(), std::ssize(vector)));
}

// After a short step the change in energy is lost in rounding, so the norm of the mean is compared instead.
bool is_better(const PointCloud::View& next, const PointCloud::View& here, bool step_is_short) {
  if (!step_is_short) return next.energy < here.energy;
  return length_of(next.mean) < length_of(here.mean) && next.energy <= here.energy * (1 + 1e-9);
}

struct WeightedView {
  PointCloud::View view;
  double total;
};

WeightedView view_from_barycentre(const PointCloud& cloud, const Tensor& given, FitSettings::Method method) {
  const Tensor weights = given.defined() ? cast(given.detach(), DType::float64)
                                         : Tensor::full({cloud.size()}, 1, DType::float64);
  if (weights.shape() != Shape{cloud.size()})
    throw InputError("fitting: received weights of shape {}, expected [{}]", to_string(weights.shape()),
                     cloud.size());
  const std::span<double> values = weights.values<double>();
  const auto bad =
      std::ranges::find_if(values, [](double weight) { return !std::isfinite(weight) || weight < 0; });
  if (bad != values.end())
    throw InputError("fitting: row {}: received the weight {}, expected a finite one from 0",
                     bad - values.begin() + 1, *bad);
  const double total = sum(weights).item();
  if (total == 0) throw InputError("fitting: received weights that are all zero, expected a positive sum");
  // The mean of the coordinates is inside the ball and near the answer, however far out the points lie.
  const PointCloud::Point start =
      cloud.view(PointCloud::Point(cloud.dim()), values.data(), total, false).mean;
  constexpr int most_steps = 100'000;
  return {descend_to_barycentre(cloud, start, values.data(), total, method, most_steps), total};
}

}  // namespace

PointCloud::View descend_to_barycentre(const PointCloud& cloud, const PointCloud::Point& start,
                                       const double* weights, double total, FitSettings::Method method,
                                       int most_steps) {
  const bool is_newton = method == FitSettings::Method::newton;
  const double unit = cloud.inverse_radius();
  const bool needs_products = is_newton && unit > 0;
  PointCloud::View here = cloud.view(start, weights, total, needs_products);
  for (int taken = 1; taken <= most_steps; ++taken) {
    // Tolerances are relative to the scatter of the points, capped at the radius of the ball.
    const double size = std::min(1.0, std::sqrt(here.energy)) / (unit > 0 ? unit : 1);
    if (length_of(here.mean) <= 1e-13 * size) break;
    PointCloud::Point step = is_newton ? cloud.newton_step(here) : here.mean;
    for (double factor = is_newton ? 1 / std::max(1.0, unit * length_of(step)) : 0.5;; factor = 0.5) {
      for (double& entry : step) entry *= factor;
      PointCloud::View next =
          cloud.view(cloud.moved(here.centre, step), weights, total, needs_products && taken < most_steps);
      const bool is_short = length_of(step) <= 1e-6 * size;
      if (is_better(next, here, is_short)) {
        here = std::move(next);
        break;
      }
      if (is_short) return here;
    }
  }
  return here;
}

// Solves (the distribution's mean energy) + (shape - 1) / (total·β) = energy + rate / total. The left side is
// nearly proportional to 1 / β, so Newton's method is applied to its reciprocal.
double best_concentration(const PointCloud& cloud, double total, double energy, const FitSettings& settings) {
  const double target = energy + settings.prior_rate / total;
  const double extra = (settings.prior_shape - 1) / total;
  // Below this, the points differ by rounding alone.
  constexpr double least_energy = 1e-28;
  if (target < least_energy) {
    if (settings.largest_s) return *settings.largest_s;
    throw InputError(
        "fitting: received one point, or equal ones, for which s is infinite; expected points that differ, a "
        "prior_rate or a largest_s");
  }
  double beta = (0.5 * static_cast<double>(cloud.dim()) + extra) / target;
  constexpr int most_steps = 100;
  for (int step = 0; step < most_steps; ++step) {
    const double value = cloud.log_normaliser(beta, 1) + extra / beta;
    const double derivative = cloud.log_normaliser(beta, 2) - extra / (beta * beta);
    const double change = value * (value - target) / (target * derivative);
    beta = std::max(beta / 10, beta - change);
    if (std::abs(change) < 1e-12 * beta) break;
  }
  return std::min(cloud.least_s() + beta, settings.largest_s.value_or(INFINITY));
}

void check_fit_settings(const PointCloud& cloud, const FitSettings& settings) {
  if (!(settings.prior_shape >= 1 && settings.prior_rate >= 0)) {
    throw InputError("received prior_shape = {} and prior_rate = {}, expected at least 1 and at least 0",
                     settings.prior_shape, settings.prior_rate);
  }
  if (settings.largest_s && !(*settings.largest_s > cloud.least_s())) {
    throw InputError("received largest_s = {}, expected more than {}, the lower bound on s at d = {}",
                     *settings.largest_s, cloud.least_s(), cloud.dim());
  }
}

Tensor conformal_barycentre(const Tensor& points, const Tensor& weights, const FitSettings& settings) {
  const PointCloud cloud(points, settings.family);
  return reshape(cloud.stored({view_from_barycentre(cloud, weights, settings.method).view.centre}),
                 {cloud.dim()});
}

FittedDistribution fit_distribution(const Tensor& points, const Tensor& weights,
                                    const FitSettings& settings) {
  const PointCloud cloud(points, settings.family);
  check_fit_settings(cloud, settings);
  const auto [view, total] = view_from_barycentre(cloud, weights, settings.method);
  return {reshape(cloud.stored({view.centre}), {cloud.dim()}),
          best_concentration(cloud, total, view.energy, settings)};
}

}  // namespace horo
