#include <algorithm>

#include <fmt/format.h>

#include <horo/framework/core/error.hpp>
#include <horo/framework/distributions/mixture.hpp>
#include <horo/framework/distributions/moebius.hpp>
#include <horo/framework/distributions/normal.hpp>
#include <horo/framework/distributions/product_distribution.hpp>
#include <horo/framework/distributions/spherical_cauchy.hpp>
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

// A small deviation is about that along an axis, and a large one gives the uniform distribution.
std::unique_ptr<Distribution> cauchy_of_deviation(const Tensor& centres, const Tensor& deviations) {
  const Tensor k = -centres.manifold()->c_of_any_sign();
  return std::make_unique<SphericalCauchy>(centres,
                                           tanh(0.5 * sqrt(k * static_cast<double>(centres.width())) *
                                                mean(cast(deviations, DType::float64), -1)));
}

// In a product, the factors that are no spheres have wrapped normals.
class CauchyFamily final : public LatentFamily {
 public:
  explicit CauchyFamily(const Manifold& manifold) : is_product_(manifold.is_product()) {}

  bool is_isotropic() const override { return !is_product_; }

  std::unique_ptr<Distribution> posterior(const Tensor& centres, const Tensor& deviations) const override {
    if (!is_product_) return cauchy_of_deviation(centres, deviations);
    std::vector<std::unique_ptr<Distribution>> parts;
    for (const Manifold::Factor& factor : centres.manifold()->factors(centres.width())) {
      const Tensor own = deviations.width() == 1 ? deviations : factor.vectors_of(deviations);
      parts.push_back(is_sphere(*factor.space) ? cauchy_of_deviation(factor.points_of(centres), own)
                                               : std::make_unique<Normal>(factor.points_of(centres), own));
    }
    return std::make_unique<ProductDistribution>(centres, std::move(parts));
  }

 private:
  bool is_product_;
};

bool has_sphere(const Manifold& manifold) {
  return std::ranges::any_of(manifold.factor_spaces(),
                             [](const ManifoldPtr& space) { return is_sphere(*space); });
}

std::unique_ptr<LatentFamily> cauchy_family(const Options& options, const Manifold& manifold) {
  if (!has_sphere(manifold))
    throw InputError("{}: received {}, expected a sphere, or a product with one", options.where(),
                     manifold.description());
  manifold.require(Ability::distributions, options.where());
  return std::make_unique<CauchyFamily>(manifold);
}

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
  registry.add<LatentKind>(
      "auto",
      "moebius in hyperbolic space, spherical_cauchy where there is a sphere, and wrapped_normal elsewhere.",
      {}, [](const Options& options, const Manifold& manifold) {
        return manifold.has(Ability::hyperbolic_coordinates) ? moebius_family(options, manifold)
               : has_sphere(manifold)                        ? cauchy_family(options, manifold)
                                                             : wrapped_normal_family(options, manifold);
      });
  registry.add<LatentKind>("moebius", "The Möbius distribution. In flat space it is the isotropic normal.",
                           {}, moebius_family);
  registry.add<LatentKind>(
      "wrapped_normal",
      "The wrapped normal, with a deviation for each axis. In flat space it is the usual diagonal normal.",
      {}, wrapped_normal_family);
  registry.add<LatentKind>("spherical_cauchy",
                           "The spherical Cauchy distribution on a sphere, and a wrapped normal on each "
                           "other factor of a product.",
                           {}, cauchy_family);
}

}  // namespace horo
