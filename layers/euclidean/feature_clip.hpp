#pragma once

#include <horo/layers/layer.hpp>

namespace horo {

/// Shortens vectors that are longer than `radius` (Guo et al. 2022). Before ExpMap, it keeps points
/// away from the boundary.
class FeatureClip : public Layer {
 public:
  FeatureClip(const LayerContext& context, double radius);
  Tensor forward(const Tensor& x, const Pass& pass) override;

 private:
  double radius_;
};

/// Part of `standard_registry`.
void register_feature_clip(Registry& registry);

}  // namespace horo
