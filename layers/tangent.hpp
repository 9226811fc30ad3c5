#pragma once

#include <horo/layers/sequential.hpp>

namespace horo {

/// exp0(f(log0(x))): runs layers for plain vectors in the tangent space at the origin.
class Tangent : public Layer {
 public:
  /// `fill` adds the inner layers: `[](Sequential& inner) { inner.add<Activation>(relu); }`.
  Tangent(const LayerContext& context, const std::function<void(Sequential&)>& fill);
  Tensor forward(const Tensor& x, const Pass& pass) override;

 private:
  Layer* inner_;
};

/// Part of `standard_registry`.
void register_tangent(Registry& registry);

}  // namespace horo
