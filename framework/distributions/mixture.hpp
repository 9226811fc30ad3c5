#pragma once

#include <horo/framework/distributions/distribution.hpp>

namespace horo {

/// The families with a centre and one concentration s. In flat space, `moebius` is the isotropic normal with
/// density exp(-s·distance² / 4), which is the limit of a concentrated Möbius distribution at c = 1.
enum class Family : std::uint8_t { moebius, bergman };

/// The distribution of that family, for centres [..., d] and s [...].
std::unique_ptr<Distribution> isotropic_distribution(const Tensor& centre, const Tensor& s,
                                                     Family family = Family::moebius);

/// The exclusive lower bound on s.
double least_concentration(const Manifold& manifold, Index dim, Family family = Family::moebius);

/// The s at which a concentrated distribution has this variance along each axis. It is differentiable.
Tensor concentration_for(const Tensor& variance, const Manifold& manifold, Index dim);

/// A weighted sum of isotropic distributions. Its density is differentiable in all three tensors.
struct Mixture {
  /// ln of the weights, [k], which sum to 1; the centres, [k, d]; and the concentrations, [k].
  Tensor log_weights;
  Tensor centres;
  Tensor s;
  Family family = Family::moebius;

  Index size() const { return centres.rows(); }
  std::unique_ptr<Distribution> components() const { return isotropic_distribution(centres, s, family); }
  Tensor log_density(const Tensor& x) const;
  /// The posterior probability that each point [..., d] came from each component, as [..., k].
  Tensor memberships(const Tensor& x) const;
  /// `count` draws, as [count, d]. If `chosen` is given, it receives the component of each.
  Tensor sample(Index count, Random& random, std::vector<Index>* chosen = nullptr) const;

 private:
  Tensor log_joint(const Tensor& x) const;
};

}  // namespace horo
