#include <fmt/format.h>

#include <horo/framework/distributions/mixture.hpp>
#include <horo/framework/distributions/moebius.hpp>
#include <horo/framework/distributions/normal.hpp>
#include <horo/framework/ops/ops.hpp>
#include <horo/models/vae/latent_family.hpp>

namespace horo {
namespace {

class WrappedNormalFamily final : public LatentFamily {
 public:
  bool is_isotropic() const override { return false; }
  std::unique_ptr<Distribution> posterior(const Tensor& centres, const Tensor& deviations) const override {
    return std::make_unique<Normal>(centres, deviations);
  }
};

// In flat space, the isotropic normal.
class MoebiusFamily final : public LatentFamily {
 public:
  bool is_isotropic() const override { return true; }
  bool takes_prior_s() const override { return true; }

  std::unique_ptr<Distribution> posterior(const Tensor& centres, const Tensor& deviations) const override {
    const Manifold& manifold = *centres.manifold();
    // A Möbius tail falls like exp(-β·√c·distance). From this β on, fewer than 1e-8 of the draws about the
    // origin reach the boundary in two dimensions.
    const double least_beta = centres.dtype() == DType::float32 ? 2 : 1;
    const Tensor s = concentration_for(square(sum(deviations, 1)), manifold, centres.width());
    return isotropic_distribution(centres, (manifold.is_flat() ? 0 : least_beta) + s);
  }

  std::unique_ptr<Distribution> prior(const Tensor& origin, const PriorWidth& width) const override {
    return isotropic_distribution(origin, width.concentration(*origin.manifold(), origin.width()));
  }

  std::vector<std::string> uncertainty_names(Index /*dim*/) const override { return {"s", "radius_95"}; }

  Tensor uncertainty(const Distribution& posterior, const Tensor& /*deviations*/) const override {
    const auto* normal = dynamic_cast<const Normal*>(&posterior);
    const Tensor s = normal != nullptr ? concentration_for(square(normal->deviation()), posterior.manifold(),
                                                           posterior.dim())
                                       : as_column(dynamic_cast<const Moebius&>(posterior).s());
    const Tensor radii = posterior.radial_quantile(Tensor::scalar(0.95));
    return concatenate({cast(s, radii.dtype()), as_column(radii)}, 1);
  }
};

std::unique_ptr<LatentFamily> moebius_family(const Options& options, const Manifold& manifold) {
  if (!manifold.is_flat()) manifold.require(Ability::hyperbolic_coordinates, options.where());
  return std::make_unique<MoebiusFamily>();
}

std::unique_ptr<LatentFamily> wrapped_normal_family(const Options& options, const Manifold& manifold) {
  manifold.require(Ability::distributions, options.where());
  return std::make_unique<WrappedNormalFamily>();
}

}  // namespace

Tensor PriorWidth::concentration(const Manifold& manifold, Index dim) const {
  const Tensor widening = exp(2 * cast(log_scale, DType::float64));
  if (!s) return concentration_for(deviation * deviation * widening, manifold, dim);
  const double least = least_concentration(manifold, dim);
  return least + (*s - least) / widening;
}

std::unique_ptr<Distribution> LatentFamily::prior(const Tensor& origin, const PriorWidth& width) const {
  return posterior(origin, as_column(width.deviation * exp(width.log_scale)));
}

std::vector<std::string> LatentFamily::uncertainty_names(Index dim) const {
  if (is_isotropic()) return {"deviation"};
  std::vector<std::string> names;
  for (Index axis = 1; axis <= dim; ++axis) names.push_back(fmt::format("deviation{}", axis));
  return names;
}

void register_latent_families(Registry& registry) {
  registry.add<LatentKind>("auto", "moebius in hyperbolic space, and wrapped_normal elsewhere.", {},
                           [](const Options& options, const Manifold& manifold) {
                             return manifold.has(Ability::hyperbolic_coordinates)
                                        ? moebius_family(options, manifold)
                                        : wrapped_normal_family(options, manifold);
                           });
  registry.add<LatentKind>("moebius", "The Möbius distribution. In flat space it is the isotropic normal.",
                           {}, moebius_family);
  registry.add<LatentKind>(
      "wrapped_normal",
      "The wrapped normal, with a deviation for each axis. In flat space it is the usual diagonal normal.",
      {}, wrapped_normal_family);
}

}  // namespace horo
