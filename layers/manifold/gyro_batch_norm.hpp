#pragma once

#include <horo/layers/layer.hpp>

namespace horo {

/// Batch normalisation for points: shift ⊕ (scale / deviation) ⊗ (-midpoint ⊕ x), where the deviation is the
/// batch's root mean squared distance from its midpoint. Outside training, and for a batch of one row, it
/// uses running estimates.
class GyroBatchNorm : public Layer {
 public:
  explicit GyroBatchNorm(const LayerContext& context, double momentum = 0.1, double eps = 1e-5);
  Tensor forward(const Tensor& x, const Pass& pass) override;

 private:
  double momentum_;
  double eps_;
  Tensor scale_;
  Tensor shift_;
  /// As a tangent vector, which stays valid while a learned c changes.
  Tensor running_midpoint_;
  Tensor running_variance_;
};

/// Part of `standard_registry`.
void register_gyro_batch_norm(Registry& registry);

}  // namespace horo
