#pragma once

#include <horo/layers/layer.hpp>

namespace horo {

/// x · weightᵀ + bias, on plain vectors.
class Linear : public Layer {
 public:
  Linear(const LayerContext& context, Index dim, bool bias = true);
  Tensor forward(const Tensor& x, const Pass& pass) override;
  bool gives_scores() const override { return true; }

 private:
  Tensor weight_;
  Tensor bias_;
};

/// Part of `standard_registry`.
void register_linear(Registry& registry);

}  // namespace horo
