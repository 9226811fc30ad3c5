#pragma once

#include <horo/framework/distributions/moebius.hpp>
#include <horo/framework/geometry/hyperbolic/bergman_ball.hpp>

namespace horo {

/// The counterpart of the Möbius distribution in the Bergman ball of ℂᵐ (Jaćimović 2025), with points
/// interpreted as in bergman_ball.hpp. It needs s > m. Its density and radii use the Bergman metric.
class Bergman final : public CoshDistribution {
 public:
  /// `centre` is [..., 2m], and `s` is [...].
  Bergman(const Tensor& centre, const Tensor& s);
  Bergman(const Tensor& centre, double s) : Bergman(centre, Tensor::scalar(s)) {}

  /// The distribution of bergman_swap(a, z).
  Bergman swapped_by(const Tensor& a) const { return {bergman_swap(a, centre()), s()}; }
  Tensor log_volume_in(Coordinates coordinates, const Tensor& x) const override;
  std::optional<Tensor> exact_kl(const Distribution& other) const override;
  Tensor point_at(const Tensor& offsets) const override;

 private:
  Tensor energy_to(const Tensor& x) const override;
};

}  // namespace horo
