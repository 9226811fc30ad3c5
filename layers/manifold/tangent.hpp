#pragma once

#include <horo/layers/sequential.hpp>

namespace horo {

/// exp0(f(log0(x))): runs layers for plain vectors in the tangent space at the origin.
class Tangent : public TangentLayer {
 public:
  Tangent(const LayerContext& context, const AddLayers& add);
  Tensor on_vectors(const Tensor& v, const Pass& pass) override { return inner_->forward(v, pass); }

 private:
  Layer* inner_;
};

/// Part of `standard_registry`.
void register_tangent(Registry& registry);

}  // namespace horo
