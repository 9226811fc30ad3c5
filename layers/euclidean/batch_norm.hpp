#pragma once

#include <horo/layers/layer.hpp>

namespace horo {

/// Standardises each feature over the batch, or each channel of images, then scales and shifts it (Ioffe and
/// Szegedy 2015). Outside training, and for a batch of one row, it uses running estimates.
class BatchNorm : public Layer {
 public:
  explicit BatchNorm(const LayerContext& context, double momentum = 0.1, double eps = 1e-5);
  Tensor forward(const Tensor& x, const Pass& pass) override;

 private:
  Tensor standardised(const Tensor& x, const Pass& pass);

  double momentum_;
  double eps_;
  Tensor scale_;
  Tensor shift_;
  Tensor running_mean_;
  Tensor running_variance_;
};

/// `momentum` and `eps`.
std::vector<Option> batch_norm_options();

/// Part of `standard_registry`.
void register_batch_norm(Registry& registry);

}  // namespace horo
