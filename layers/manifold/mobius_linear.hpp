#pragma once

#include <horo/layers/layer.hpp>

namespace horo {

/// x ⊕ bias, with the bias a point of the manifold.
class GyroBias : public Layer {
 public:
  explicit GyroBias(const LayerContext& context);
  Tensor forward(const Tensor& x, const Pass& pass) override;

 private:
  Tensor bias_;
};

/// (weight ⊗ x) ⊕ bias (Ganea, Bécigneul and Hofmann 2018). In flat space it is an ordinary linear layer.
class MobiusLinear : public TangentLayer {
 public:
  MobiusLinear(const LayerContext& context, Index dim, bool bias = true);
  Tensor on_vectors(const Tensor& v, const Pass& pass) override;

 private:
  Tensor weight_;
  Tensor bias_;
};

/// Part of `standard_registry`.
void register_mobius_linear(Registry& registry);

}  // namespace horo
