#pragma once

#include <horo/framework/distributions/mixture.hpp>
#include <horo/layers/euclidean/linear.hpp>

namespace horo {

/// A VAE's laws of the latent point: the head that turns the encoder's output into a posterior, and the
/// prior.
class Latent final : public Layer {
 public:
  static std::vector<Option> options();
  Latent(const LayerContext& context, const Options& options);

  /// The posterior's centre.
  Tensor forward(const Tensor& x, const Pass& pass) override { return posterior(x, pass)->centre(); }
  std::unique_ptr<Distribution> posterior(const Tensor& encoded, const Pass& pass);

  /// ln prior - ln posterior at the points that `offsets` of the posterior lead to.
  Tensor log_ratio(const Distribution& posterior, const Tensor& offsets, const Tensor& points) const;
  /// KL(posterior ‖ prior): exact where it has a closed form, and otherwise estimated at that draw.
  Tensor kl(const Distribution& posterior, const Tensor& offsets, const Tensor& points) const;
  Tensor sample_prior(Index count, Random& random) const;

  /// How unsure a posterior is, as columns of a table, with their names.
  std::vector<std::string> uncertainty_names() const;
  Tensor uncertainty(const Distribution& posterior) const;

 private:
  std::unique_ptr<Distribution> single_prior() const;
  Mixture mixture_prior() const;
  Tensor prior_s() const;

  /// Whether the laws have one concentration, and not a deviation along each axis.
  bool is_isotropic_;
  double prior_deviation_;
  std::optional<double> prior_s_;
  Layer* centre_head_;
  Layer* spread_head_;
  /// ln of how many times wider than at the start the prior is; one number for each component of a mixture.
  Tensor log_widths_;
  /// Undefined unless the prior is a mixture.
  Tensor centres_;
  Tensor weight_logits_;
};

}  // namespace horo
