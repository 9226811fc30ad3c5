#pragma once

#include <horo/layers/layer.hpp>

namespace horo {

/// In training, zeroes a fraction `rate` of the elements and scales up the rest, so that the mean is kept.
class Dropout : public Layer {
 public:
  Dropout(const LayerContext& context, double rate);
  Tensor forward(const Tensor& x, const Pass& pass) override;

 private:
  double rate_;
};

/// Part of `standard_registry`.
void register_dropout(Registry& registry);

}  // namespace horo
