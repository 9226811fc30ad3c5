#pragma once

#include <horo/layers/layer.hpp>

namespace horo {

/// Standardises each row, then scales and shifts it (Ba, Kiros and Hinton 2016). Points are normalised in the
/// tangent space at the origin, and start at distance 1: with a scale of 1 they would lie at √dim.
class LayerNorm : public TangentLayer {
 public:
  explicit LayerNorm(const LayerContext& context, double eps = 1e-5);
  Tensor on_vectors(const Tensor& v, const Pass& pass) override;

 private:
  double eps_;
  Tensor scale_;
  Tensor shift_;
};

/// Part of `standard_registry`.
void register_layer_norm(Registry& registry);

}  // namespace horo
