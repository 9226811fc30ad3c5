#pragma once

#include <horo/layers/layer.hpp>

namespace horo {

/// Takes each vector v to the point at distance |v| from the origin in its direction.
class ExpMap : public TangentLayer {
 public:
  explicit ExpMap(const LayerContext& context);
  Tensor on_vectors(const Tensor& v, const Pass& /*pass*/) override { return v; }
};

/// The inverse of ExpMap.
class LogMap : public TangentLayer {
 public:
  explicit LogMap(const LayerContext& context);
  Tensor on_vectors(const Tensor& v, const Pass& /*pass*/) override { return v; }
};

/// Takes points to the same geometry with another curvature, keeping their direction and their distance from
/// the origin (Chami et al. 2019). In flat space it does nothing.
class ChangeCurvature : public TangentLayer {
 public:
  ChangeCurvature(const LayerContext& context, double c, Curvature curvature = Curvature::fixed);
  Tensor on_vectors(const Tensor& v, const Pass& /*pass*/) override { return v; }
};

/// Part of `standard_registry`.
void register_maps(Registry& registry);

}  // namespace horo
