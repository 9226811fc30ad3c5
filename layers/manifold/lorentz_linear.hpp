#pragma once

#include <horo/layers/sequential.hpp>

namespace horo {

/// The fully hyperbolic linear layer of Chen et al. (2022), without its optional gate on the length. An
/// affine map of the hyperboloid's coordinates, time included, gives the spatial entries, and the time
/// follows from them. In flat space it is an ordinary linear layer.
class LorentzLinear : public Layer {
 public:
  /// `activation` adds layers that act on the new spatial entries.
  LorentzLinear(const LayerContext& context, Index dim, const AddLayers& activation = {});
  Tensor forward(const Tensor& x, const Pass& pass) override;

 private:
  Tensor weight_;
  Tensor time_weight_;
  Tensor bias_;
  Layer* activation_;
};

/// Part of `standard_registry`.
void register_lorentz_linear(Registry& registry);

}  // namespace horo
