#include <cmath>
#include <numbers>

#include <horo/framework/core/error.hpp>
#include <horo/framework/distributions/scalar_ops.hpp>
#include <horo/framework/distributions/spherical_cauchy.hpp>
#include <horo/framework/ops/ops.hpp>
#include <horo/framework/tensor/in_place.hpp>

namespace horo {

bool is_sphere(const Manifold& manifold) {
  if (!manifold.has(Ability::stereographic_coordinates)) return false;
  return !manifold.has(Ability::signed_curvature) ||
         (!manifold.learns_curvature() && manifold.c_of_any_sign().item() < 0);
}

SphericalCauchy::SphericalCauchy(Tensor centre, const Tensor& gamma)
    : Distribution("a spherical Cauchy distribution", std::move(centre), gamma.shape()),
      gamma_(cast(gamma, DType::float64)) {
  if (!is_sphere(manifold()))
    throw InputError("a spherical Cauchy distribution: received a centre in {}, expected one on a sphere",
                     manifold().description());
  if (kernels::defer_check(gamma_, 0, INFINITY)) return;
  for (const double value : gamma_.to_vector()) {
    if (!std::isfinite(value))
      throw NumericalError("a spherical Cauchy distribution: received γ = {}, expected a finite one", value);
    if (value <= 0)
      throw InputError("a spherical Cauchy distribution: received γ = {}, expected one above 0", value);
  }
}

Tensor SphericalCauchy::root_k() const { return sqrt(-manifold().c_of_any_sign()); }

Tensor SphericalCauchy::log_volume() const {
  const double power = half_dim() + 0.5;
  // NOLINTNEXTLINE(concurrency-mt-unsafe): only the sign, which is not read, is shared
  return std::numbers::ln2 + power * std::log(std::numbers::pi) - std::lgamma(power) -
         2 * half_dim() * log(root_k());
}

Tensor SphericalCauchy::log_density_at(const Tensor& offsets) const {
  const Tensor half_angle = 0.5 * root_k() * norm(cast(offsets, DType::float64));
  const Tensor ratio = gamma_ / (square(gamma_ * cos(half_angle)) + square(sin(half_angle)));
  return cast(2 * half_dim() * log(ratio) - log_volume(), offsets.dtype());
}

// Under the uniform distribution, tan(θ / 2) is the ratio of the lengths of two normal vectors.
Tensor SphericalCauchy::sample_offsets(const Shape& shape, Random& random) const {
  const Tensor direction = scalar_ops::standard_normal(shape.appended(dim()), random, DType::float64);
  const Tensor length = norm(direction);
  const Tensor tangent =
      gamma_ * length / norm(scalar_ops::standard_normal(shape.appended(dim()), random, DType::float64));
  return cast(direction * as_column(2 * atan(tangent) / (root_k() * length)), centre().dtype());
}

// The KL divergence from the uniform distribution is an integral over that one's s = ln tan(θ / 2), whose
// density is in proportion to 1 / cosh(s)^d. The trapezoid rule converges geometrically on it.
Tensor SphericalCauchy::entropy() const {
  constexpr Index steps_each_way = 200;
  const double step = 0.2 / std::sqrt(2 * half_dim());
  const Tensor s = (cast(Tensor::arange(2 * steps_each_way + 1), DType::float64) - steps_each_way) * step;
  const Tensor weights = softmax(-2 * half_dim() * log(cosh(s)));
  const Tensor kl = 2 * half_dim() * dot(log(cosh(s + as_column(log(gamma_))) / cosh(s)), weights);
  return broadcast_to(cast(log_volume() - kl, centre().dtype()), batch_shape());
}

Tensor SphericalCauchy::radial_cdf(const Tensor& radius) const {
  const Tensor half_angle = clamp(0.5 * root_k() * cast(radius, DType::float64), 0, std::numbers::pi / 2);
  return cast(
      scalar_ops::beta_odds_cdf(square(tan(half_angle) / gamma_), half_dim(), Tensor::scalar(half_dim())),
      centre().dtype());
}

Tensor SphericalCauchy::radial_quantile(const Tensor& probability) const {
  const Tensor odds = scalar_ops::beta_odds_quantile(probability, half_dim(), Tensor::scalar(half_dim()));
  return cast(2 * atan(gamma_ * sqrt(odds)) / root_k(), centre().dtype());
}

}  // namespace horo
