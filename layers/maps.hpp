#pragma once

#include <horo/layers/layer.hpp>

namespace horo {

/// Takes each vector v to the point at distance |v| from the origin in its direction.
class ExpMap : public Layer {
 public:
  explicit ExpMap(const LayerContext& context);
  Tensor forward(const Tensor& x, const Pass& pass) override;
};

/// The inverse of ExpMap.
class LogMap : public Layer {
 public:
  explicit LogMap(const LayerContext& context);
  Tensor forward(const Tensor& x, const Pass& pass) override;
};

/// Part of `standard_registry`.
void register_maps(Registry& registry);

}  // namespace horo
