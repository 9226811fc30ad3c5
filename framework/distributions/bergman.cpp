#include <horo/framework/distributions/bergman.hpp>
#include <horo/framework/ops/ops.hpp>

namespace horo {

Bergman::Bergman(const Tensor& centre, const Tensor& s)
    : CoshDistribution("a Bergman distribution", centre, s, 0.5 * static_cast<double>(centre.width())) {
  require_bergman_ball("a Bergman distribution", manifold(), dim());
}

Tensor Bergman::energy_to(const Tensor& x) const { return log1p(bergman_separation(centre(), x)); }

Tensor Bergman::point_at(const Tensor& offsets) const {
  return bergman_swap(centre(), manifold().from_tangent(-offsets));
}

// The Bergman volume is gap^(m - 1) times the hyperbolic one, and -ln gap is the energy from the origin.
Tensor Bergman::log_volume_in(Coordinates coordinates, const Tensor& x) const {
  const Tensor origin = Tensor::zeros({dim()}, x.dtype()).on(centre().manifold());
  return CoshDistribution::log_volume_in(coordinates, x) -
         (alpha() - 1) * log1p(bergman_separation(origin, x));
}

std::optional<Tensor> Bergman::exact_kl(const Distribution& other) const {
  const auto* bergman = dynamic_cast<const Bergman*>(&other);
  if (bergman == nullptr) return std::nullopt;
  return kl_given(*bergman, energy_to(other.centre()));
}

}  // namespace horo
