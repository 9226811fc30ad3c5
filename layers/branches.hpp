#pragma once

#include <horo/layers/sequential.hpp>

namespace horo {

/// x + f(x) for vectors and images, and x ⊕ f(x) for points.
class Residual : public Layer {
 public:
  /// `shortcut` adds layers that x goes through first, where f changes its shape.
  Residual(const LayerContext& context, const AddLayers& add, const AddLayers& shortcut = {});
  Tensor forward(const Tensor& x, const Pass& pass) override;

 private:
  Layer* inner_;
  Layer* shortcut_;
};

/// Runs branches on one input, and joins their outputs. Images of one size are joined by channel. Points are
/// joined in the tangent space by the β-concatenation of Shimizu et al. (2021), which keeps their expected
/// distance from the origin.
class Concatenation : public Layer {
 public:
  /// A branch that adds no layers gives the input itself.
  Concatenation(const LayerContext& context, const std::vector<AddLayers>& branches);
  Tensor forward(const Tensor& x, const Pass& pass) override;

 private:
  std::vector<Layer*> branches_;
};

/// Part of `standard_registry`.
void register_branches(Registry& registry);

}  // namespace horo
