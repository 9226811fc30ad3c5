#pragma once

#include <horo/framework/distributions/distribution.hpp>

namespace horo {

/// The distribution of centre ⊕ from_tangent(ε), where ε has independent normal entries: the ordinary normal
/// in flat space, and the wrapped normal (Nagano et al. 2019) in a curved one.
class Normal final : public Distribution {
 public:
  /// `deviation` is [..., d], or [..., 1] if isotropic. Only an isotropic normal has a
  /// radial CDF and quantile.
  Normal(Tensor centre, Tensor deviation);

  const Tensor& deviation() const { return deviation_; }
  /// The distribution of isometry(x). Its axes are rotated too.
  Normal pushed_by(const Isometry& isometry) const;

  Tensor entropy() const override;
  std::optional<Tensor> exact_kl(const Distribution& other) const override;
  Tensor radial_cdf(const Tensor& radius) const override;
  Tensor radial_quantile(const Tensor& probability) const override;
  Tensor log_density_at(const Tensor& offsets) const override;
  using Distribution::sample_offsets;
  Tensor sample_offsets(const Shape& shape, Random& random) const override;

 private:
  /// The deviations as [..., d]; and, if isotropic, the single deviation as [...] in float64.
  Tensor along_each_axis() const;
  Tensor isotropic_deviation(std::string_view op) const;
  /// The directions that the deviations lie along, as rows: [..., d, d].
  Tensor axes() const;
  Tensor along_axes(const Tensor& offsets) const;

  Tensor deviation_;
  /// Undefined until an isometry has rotated them.
  Tensor axes_;
};

}  // namespace horo
