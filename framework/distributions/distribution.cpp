#include <horo/framework/core/error.hpp>
#include <horo/framework/distributions/distribution.hpp>
#include <horo/framework/distributions/formulas.hpp>
#include <horo/framework/ops/ops.hpp>

namespace horo {

Distribution::Distribution(std::string_view name, Tensor centre, const Shape& parameter_shape)
    : centre_(std::move(centre)),
      batch_shape_(broadcast(name, centre_.shape().without(-1), parameter_shape)) {
  manifold_of(fmt::format("the centre of {}", name), centre_);
}

Tensor Distribution::log_density(const Tensor& x) const {
  return log_density_at(manifold().frame_log(centre_, x));
}

Tensor Distribution::log_density_in(Coordinates coordinates, const Tensor& x) const {
  return log_density(x) + log_volume_in(coordinates, x);
}

Tensor Distribution::log_volume_in(Coordinates coordinates, const Tensor& x) const {
  if (manifold().is_flat()) return Tensor::zeros(x.shape().without(-1), x.dtype());
  manifold().require(Ability::hyperbolic_coordinates, "a density on coordinates");
  if (coordinates != Coordinates::ball && coordinates != Coordinates::hyperboloid)
    throw InputError("density: received {} coordinates, expected those of the ball or the hyperboloid",
                     coordinates == Coordinates::klein ? "Klein" : "half-space");
  const Tensor c = cast(manifold().curvature(), x.dtype());
  const Tensor values = manifold().to(coordinates, x);
  if (coordinates == Coordinates::ball)
    return static_cast<double>(dim()) * log(2 / ball::gap_of(dot(values, values), c));
  return -log(sqrt(c) * sum(slice(values, -1, 0, 1), -1));
}

Tensor Distribution::point_at(const Tensor& offsets) const { return manifold().frame_exp(centre_, offsets); }

Tensor Distribution::sample_offsets(Index count, Random& random) const {
  Shape shape{count};
  for (const Index size : batch_shape_) shape = shape.appended(size);
  return sample_offsets(shape, random);
}

Tensor kl_divergence(const Distribution& p, const Distribution& q) {
  if (std::optional<Tensor> kl = p.exact_kl(q)) return *kl;
  throw InputError(
      "kl_divergence: received distributions with no closed form, expected two Möbius, two Bergman or two "
      "flat normal distributions; the mean of p.log_density(x) - q.log_density(x) over draws from p "
      "estimates it");
}

Tensor log_expansion(const Manifold& manifold, const Tensor& vectors) {
  if (manifold.is_product()) {
    Tensor total = Tensor::scalar(0, vectors.dtype());
    for (const Manifold::Factor& factor : manifold.factors(vectors.width()))
      total = total + log_expansion(*factor.space, factor.vectors_of(vectors));
    return total;
  }
  if (!manifold.has(Ability::fused_kernels)) return manifold.log_expansion(vectors);
  return row_op("log_expansion", formulas::LogExpansion{static_cast<double>(vectors.width() - 1)}, {vectors},
                {manifold.curvature()});
}

}  // namespace horo
