#pragma once

#include <horo/framework/distributions/mixture.hpp>
#include <horo/layers/euclidean/linear.hpp>
#include <horo/models/vae/latent_family.hpp>

namespace horo {

/// A VAE's latent distributions: the prior, and the head that turns the encoder's output into a posterior.
class Latent final : public Layer {
 public:
  static std::vector<Option> options();
  Latent(const LayerContext& context, const Options& options);

  /// The posterior's centre.
  Tensor forward(const Tensor& x, const Pass& pass) override { return posterior(x, pass)->centre(); }
  std::unique_ptr<Distribution> posterior(const Tensor& encoded, const Pass& pass);

  /// ln prior - ln posterior at `points`, which are the posterior's points at `offsets`.
  Tensor log_ratio(const Distribution& posterior, const Tensor& offsets, const Tensor& points) const;
  /// KL(posterior ‖ prior): exact where it has a closed form, and otherwise estimated from the given draw.
  Tensor kl(const Distribution& posterior, const Tensor& offsets, const Tensor& points) const;
  Tensor sample_prior(Index count, Random& random) const;

  /// The width of each row's posterior, as columns of a table, and their names.
  Tensor uncertainty(const Tensor& encoded);
  std::vector<std::string> uncertainty_names() const { return family_->uncertainty_names(output().dim); }

 private:
  Tensor deviations(const Tensor& features, const Pass& pass);
  std::unique_ptr<Distribution> single_prior() const;
  Mixture mixture_prior() const;

  std::unique_ptr<LatentFamily> family_;
  PriorWidth prior_width_;
  Layer* centre_head_;
  Layer* deviation_head_;
  /// Undefined unless the prior is a mixture.
  Tensor centres_;
  Tensor weight_logits_;
};

}  // namespace horo
