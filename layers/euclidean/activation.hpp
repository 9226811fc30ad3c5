#pragma once

#include <horo/layers/layer.hpp>

namespace horo {

/// A function of each element of plain vectors, such as `relu`.
class Activation : public Layer {
 public:
  using Function = std::function<Tensor(const Tensor&)>;

  Activation(const LayerContext& context, Function function);
  Tensor forward(const Tensor& x, const Pass& /*pass*/) override { return function_(x); }

 private:
  Function function_;
};

/// Part of `standard_registry`.
void register_activation(Registry& registry);

}  // namespace horo
