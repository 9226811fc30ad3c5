#pragma once

#include <horo/framework/distributions/distribution.hpp>

namespace horo {

/// The spherical Cauchy distribution (Kato and McCullagh 2020): the uniform one, moved by a Möbius
/// transformation of the sphere. That multiplies tan(θ / 2) by γ, for the angle θ from the centre. The
/// density is that of the uniform distribution times (γ / (γ²cos²(θ / 2) + sin²(θ / 2)))^d.
class SphericalCauchy final : public Distribution {
 public:
  /// The centre is a point of `sphere`. γ is above 0, and is (1 - ρ) / (1 + ρ) for the usual ρ; at 1 it is
  /// uniform.
  SphericalCauchy(Tensor centre, const Tensor& gamma);

  /// In float64.
  const Tensor& gamma() const { return gamma_; }

  Tensor entropy() const override;
  std::optional<Tensor> exact_kl(const Distribution& /*other*/) const override { return std::nullopt; }
  Tensor radial_cdf(const Tensor& radius) const override;
  Tensor radial_quantile(const Tensor& probability) const override;
  Tensor log_density_at(const Tensor& offsets) const override;
  using Distribution::sample_offsets;
  Tensor sample_offsets(const Shape& shape, Random& random) const override;

 private:
  Tensor root_k() const;
  Tensor log_volume() const;
  double half_dim() const { return static_cast<double>(dim()) / 2; }

  Tensor gamma_;
};

/// Whether the curvature is above 0, and stays there in training.
bool is_sphere(const Manifold& manifold);

}  // namespace horo
