#pragma once

#include <functional>
#include <memory>
#include <optional>

#include <horo/framework/config/registry.hpp>
#include <horo/framework/distributions/distribution.hpp>

namespace horo {

/// How wide a VAE's prior is.
struct PriorWidth {
  /// model.prior_deviation, and model.prior_s if it is set.
  double deviation = 1;
  std::optional<double> s = std::nullopt;
  /// ln of the factor that training has widened it by: a scalar, or one for each component of a mixture.
  Tensor log_scale = {};

  /// The width as the s of an `isotropic_distribution`.
  Tensor concentration(const Manifold& manifold, Index dim) const;
};

/// The family of a VAE's posterior and prior.
class LatentFamily {
 public:
  virtual ~LatentFamily() = default;

  /// Whether a distribution has a single width, rather than one for each axis.
  virtual bool is_isotropic() const = 0;
  /// For centres [n, d] and positive deviations, [n, 1] if it is isotropic and otherwise [n, d].
  virtual std::unique_ptr<Distribution> posterior(const Tensor& centres, const Tensor& deviations) const = 0;
  /// By default, the posterior at the origin [d] with the prior's deviation, as [1].
  virtual std::unique_ptr<Distribution> prior(const Tensor& origin, const PriorWidth& width) const;
  /// Whether its `prior` uses `PriorWidth::s`. If not, model.prior_s is refused.
  virtual bool takes_prior_s() const { return false; }

  /// The columns that `horo apply` gives after a posterior's centre. By default they are the deviations.
  virtual std::vector<std::string> uncertainty_names(Index dim) const;
  virtual Tensor uncertainty(const Distribution& /*posterior*/, const Tensor& deviations) const {
    return deviations;
  }
};

/// The registry kind of a VAE's `model.latent`.
struct LatentKind {
  static constexpr const char* name = "latent";
  using Factory = std::function<std::unique_ptr<LatentFamily>(const Options&, const Manifold&)>;
};

/// Part of `standard_registry`.
void register_latent_families(Registry& registry);

}  // namespace horo
