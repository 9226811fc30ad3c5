#pragma once

#include <horo/framework/distributions/distribution.hpp>

namespace horo {

/// The laws that have a centre and one concentration s. In flat space, `moebius` is the isotropic normal with
/// the density exp(-s·distance² / 4), which a concentrated Möbius law at c = 1 comes to.
enum class Family : std::uint8_t { moebius, bergman };

/// The law of that family, for centres [..., d] and s [...].
std::unique_ptr<Distribution> isotropic_distribution(const Tensor& centre, const Tensor& s,
                                                     Family family = Family::moebius);

/// What s must be above.
double least_concentration(const Manifold& manifold, Index dim, Family family = Family::moebius);

/// The s at which the law, if it is concentrated, has this variance along each axis. It is differentiable.
Tensor concentration_for(const Tensor& variance, const Manifold& manifold, Index dim);

/// A weighted sum of isotropic laws. Its density is differentiable by all three tensors.
struct Mixture {
  /// ln of the weights, [k], which sum to 1; the centres, [k, d]; and the concentrations, [k].
  Tensor log_weights;
  Tensor centres;
  Tensor s;
  Family family = Family::moebius;

  Index size() const { return centres.rows(); }
  std::unique_ptr<Distribution> components() const { return isotropic_distribution(centres, s, family); }
  Tensor log_density(const Tensor& x) const;
  /// The chance that each point [..., d] came from each component, as [..., k].
  Tensor memberships(const Tensor& x) const;
  /// `count` draws, as [count, d]. If `chosen` is given, it receives the component of each.
  Tensor sample(Index count, Random& random, std::vector<Index>* chosen = nullptr) const;

 private:
  Tensor log_joint(const Tensor& x) const;
};

}  // namespace horo
