#include <cmath>
#include <numbers>

#include <horo/framework/core/error.hpp>
#include <horo/framework/distributions/formulas.hpp>
#include <horo/framework/distributions/moebius.hpp>
#include <horo/framework/distributions/scalar_ops.hpp>
#include <horo/framework/ops/ops.hpp>
#include <horo/framework/tensor/in_place.hpp>

namespace horo {
namespace {

Tensor energy_at(const Manifold& manifold, const Tensor& squared_distance) {
  return row_op("energy", formulas::EnergyOfSquare{}, {}, {squared_distance, manifold.curvature()});
}

}  // namespace

CoshDistribution::CoshDistribution(std::string_view name, Tensor centre, const Tensor& s, double least_s)
    : Distribution(name, std::move(centre), s.shape()), s_(cast(s, DType::float64)), beta_(s_ - least_s) {
  manifold().require(Ability::hyperbolic_coordinates, name);
  if (kernels::defer_check(s_, least_s, INFINITY)) return;
  for (const double value : s_.values<const double>()) {
    if (!std::isfinite(value))
      throw NumericalError("{}: received s = {}, expected a finite one", name, value);
    if (value <= least_s) {
      throw InputError(
          "{}: received s = {}, expected s > {} at d = {}, or the density has no finite integral", name,
          value, least_s, dim());
    }
  }
}

Tensor CoshDistribution::log_normaliser() const {
  return scalar_ops::log_gamma_rise(beta_, alpha()) +
         alpha() * log(manifold().curvature() / (4 * std::numbers::pi));
}

Tensor CoshDistribution::log_density_of(const Tensor& energy) const {
  return cast(log_normaliser(), energy.dtype()) - cast(s_, energy.dtype()) * energy;
}

Tensor CoshDistribution::log_density(const Tensor& x) const { return log_density_of(energy_to(x)); }

Tensor CoshDistribution::log_density_at(const Tensor& offsets) const {
  return log_density_of(energy_at(manifold(), dot(offsets, offsets)));
}

Tensor CoshDistribution::entropy() const {
  const Tensor result = s_ * scalar_ops::log_gamma_rise(beta_, alpha(), 1) - log_normaliser();
  return broadcast_to(cast(result, centre().dtype()), batch_shape());
}

Tensor CoshDistribution::radial_cdf(const Tensor& radius) const {
  const Tensor odds = square(sinh(0.5 * sqrt(manifold().curvature()) * relu(cast(radius, DType::float64))));
  return cast(scalar_ops::beta_odds_cdf(odds, alpha(), beta_), centre().dtype());
}

Tensor CoshDistribution::radial_quantile(const Tensor& probability) const {
  const Tensor odds = scalar_ops::beta_odds_quantile(probability, alpha(), beta_);
  return cast(2 * asinh(sqrt(odds)) / sqrt(manifold().curvature()), centre().dtype());
}

Tensor CoshDistribution::offsets_from(const Tensor& normal, const Tensor& gamma) const {
  return row_op("sample", formulas::OffsetOfDraws{}, {normal}, {gamma, manifold().curvature()});
}

Tensor CoshDistribution::sample_offsets(const Shape& shape, Random& random) const {
  const Tensor normal = scalar_ops::standard_normal(shape.appended(dim()), random, centre().dtype());
  return offsets_from(normal, scalar_ops::standard_gamma(broadcast_to(beta_, shape), random));
}

// Rounding can leave the sum just below 0 for equal distributions, where its gradient is 0 anyway.
Tensor CoshDistribution::kl_given(const CoshDistribution& other, const Tensor& energy_rise) const {
  const Tensor kl = log_normaliser() - other.log_normaliser() +
                    (other.s_ - s_) * scalar_ops::log_gamma_rise(beta_, alpha(), 1) +
                    other.s_ * cast(energy_rise, DType::float64);
  return cast(relu(kl), centre().dtype());
}

Moebius::Moebius(const Tensor& centre, const Tensor& s)
    : CoshDistribution("a Möbius distribution", centre, s, static_cast<double>(centre.width() - 1)) {}

Tensor Moebius::energy_to(const Tensor& x) const {
  return energy_at(manifold(), manifold().squared_distance(centre(), x));
}

std::optional<Tensor> Moebius::exact_kl(const Distribution& other) const {
  const auto* moebius = dynamic_cast<const Moebius*>(&other);
  if (moebius == nullptr) return std::nullopt;
  const Tensor apart = cast(energy_to(other.centre()), DType::float64);
  return kl_given(*moebius, apart - scalar_ops::kl_series(-expm1(-apart), alpha(), beta()));
}

}  // namespace horo
