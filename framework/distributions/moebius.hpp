#pragma once

#include <horo/framework/distributions/distribution.hpp>

namespace horo {

/// The base of the Möbius and Bergman distributions: a density proportional to cosh(√c·distance / 2)^(-2s).
/// With α = d/2 and β = s - `least_s`, tanh²(√c·distance / 2) is Beta(α, β) in both.
class CoshDistribution : public Distribution {
 public:
  /// The concentration, as [...] in float64.
  const Tensor& s() const { return s_; }

  Tensor log_density(const Tensor& x) const override;
  Tensor entropy() const override;
  Tensor radial_cdf(const Tensor& radius) const override;
  Tensor radial_quantile(const Tensor& probability) const override;
  Tensor log_density_at(const Tensor& offsets) const override;
  using Distribution::sample_offsets;
  Tensor sample_offsets(const Shape& shape, Random& random) const override;

  /// Turns standard normal draws [..., d] and Gamma(β) draws [...] into offsets.
  Tensor offsets_from(const Tensor& normal, const Tensor& gamma) const;

 protected:
  CoshDistribution(std::string_view name, Tensor centre, const Tensor& s, double least_s);

  /// 2·ln cosh(√c·distance / 2), from the centre to x.
  virtual Tensor energy_to(const Tensor& x) const = 0;
  /// The KL, given the mean energy of our draws from the other's centre minus that from our own centre.
  Tensor kl_given(const CoshDistribution& other, const Tensor& energy_rise) const;
  double alpha() const { return 0.5 * static_cast<double>(dim()); }
  const Tensor& beta() const { return beta_; }

 private:
  Tensor log_normaliser() const;
  Tensor log_density_of(const Tensor& energy) const;

  Tensor s_;
  Tensor beta_;
};

/// The Möbius distribution Moeb(centre, s) of Jaćimović (2025), on the ball or the hyperboloid. It needs
/// s > d - 1. Its tail falls like exp(-β·√c·distance), and for large β it is nearly normal, with the variance
/// 2 / (c·β) along each axis.
class Moebius final : public CoshDistribution {
 public:
  /// `centre` is [..., d], and `s` is [...].
  Moebius(const Tensor& centre, const Tensor& s);
  Moebius(const Tensor& centre, double s) : Moebius(centre, Tensor::scalar(s)) {}

  /// The distribution of isometry(x).
  Moebius pushed_by(const Isometry& isometry) const { return {isometry(centre()), s()}; }
  std::optional<Tensor> exact_kl(const Distribution& other) const override;

 private:
  Tensor energy_to(const Tensor& x) const override;
};

}  // namespace horo
