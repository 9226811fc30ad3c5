#include <horo/framework/core/weighted_draw.hpp>
#include <horo/framework/distributions/bergman.hpp>
#include <horo/framework/distributions/mixture.hpp>
#include <horo/framework/distributions/normal.hpp>
#include <horo/framework/ops/ops.hpp>

namespace horo {

std::unique_ptr<Distribution> isotropic_distribution(const Tensor& centre, const Tensor& s, Family family) {
  if (family == Family::bergman) return std::make_unique<Bergman>(centre, s);
  if (manifold_of("the centre of a distribution", centre).is_flat())
    return std::make_unique<Normal>(centre, as_column(sqrt(2 / s)));
  return std::make_unique<Moebius>(centre, s);
}

double least_concentration(const Manifold& manifold, Index dim, Family family) {
  if (manifold.is_flat()) return 0;
  manifold.require(Ability::hyperbolic_coordinates, "a Möbius distribution");
  return family == Family::bergman ? 0.5 * static_cast<double>(dim) : static_cast<double>(dim - 1);
}

Tensor concentration_for(const Tensor& variance, const Manifold& manifold, Index dim) {
  const Tensor precision = 2 / cast(variance, DType::float64);
  return manifold.is_flat() ? precision
                            : least_concentration(manifold, dim) + precision / manifold.curvature();
}

Tensor Mixture::log_joint(const Tensor& x) const {
  return components()->log_density(reshape(x, x.shape().with(-1, 1).appended(x.width()))) +
         cast(log_weights, x.dtype());
}

Tensor Mixture::log_density(const Tensor& x) const { return logsumexp(log_joint(x)); }

Tensor Mixture::memberships(const Tensor& x) const { return softmax(log_joint(x)); }

Tensor Mixture::sample(Index count, Random& random, std::vector<Index>* chosen) const {
  const WeightedDraw draw(exp(log_weights.detach()).to_vector());
  std::vector<Index> rows(count);
  for (Index& row : rows) row = draw(random);
  if (chosen != nullptr) *chosen = rows;
  return isotropic_distribution(gather_rows(centres, rows), gather_rows(s, rows), family)->sample(random);
}

}  // namespace horo
