#include <horo/framework/core/error.hpp>
#include <horo/framework/distributions/product_distribution.hpp>
#include <horo/framework/ops/ops.hpp>

namespace horo {

ProductDistribution::ProductDistribution(Tensor centre, std::vector<std::unique_ptr<Distribution>> parts)
    : Distribution("a product", std::move(centre), parts.front()->batch_shape()), parts_(std::move(parts)) {}

Tensor ProductDistribution::entropy() const {
  Tensor total = Tensor::scalar(0, centre().dtype());
  for (const auto& part : parts_) total = total + part->entropy();
  return total;
}

Tensor ProductDistribution::radial_cdf(const Tensor& /*radius*/) const {
  throw InputError("radial_cdf: received a distribution on a product, expected one on a single factor");
}

Tensor ProductDistribution::radial_quantile(const Tensor& /*probability*/) const {
  throw InputError("radial_quantile: received a distribution on a product, expected one on a single factor");
}

Tensor ProductDistribution::log_density_at(const Tensor& offsets) const {
  const std::vector<Manifold::Factor> factors = manifold().factors(dim());
  Tensor total = Tensor::scalar(0, offsets.dtype());
  for (std::size_t i = 0; i < parts_.size(); ++i)
    total = total + parts_[i]->log_density_at(factors[i].vectors_of(offsets));
  return total;
}

Tensor ProductDistribution::sample_offsets(const Shape& shape, Random& random) const {
  std::vector<Tensor> offsets;
  offsets.reserve(parts_.size());
  for (const auto& part : parts_) offsets.push_back(part->sample_offsets(shape, random));
  return concatenate(offsets, -1);
}

}  // namespace horo
