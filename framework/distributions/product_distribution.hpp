#pragma once

#include <horo/framework/distributions/distribution.hpp>

namespace horo {

/// Internal: independent distributions on the factors of a product.
class ProductDistribution final : public Distribution {
 public:
  /// One part for each factor of the centre's manifold, about its part of the centre, and all of one batch
  /// shape.
  ProductDistribution(Tensor centre, std::vector<std::unique_ptr<Distribution>> parts);

  Tensor entropy() const override;
  std::optional<Tensor> exact_kl(const Distribution& /*other*/) const override { return std::nullopt; }
  /// These two throw, since the radius has no closed form.
  Tensor radial_cdf(const Tensor& radius) const override;
  Tensor radial_quantile(const Tensor& probability) const override;
  Tensor log_density_at(const Tensor& offsets) const override;
  using Distribution::sample_offsets;
  Tensor sample_offsets(const Shape& shape, Random& random) const override;

 private:
  std::vector<std::unique_ptr<Distribution>> parts_;
};

}  // namespace horo
