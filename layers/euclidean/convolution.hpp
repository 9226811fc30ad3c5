#pragma once

#include <horo/framework/ops/images.hpp>
#include <horo/layers/layer.hpp>

namespace horo {

/// A Euclidean two-dimensional convolution.
class Convolution : public Layer {
 public:
  Convolution(const LayerContext& context, Index channels, Window window = {3, 1, 1}, bool bias = true);
  Tensor forward(const Tensor& x, const Pass& pass) override;

 private:
  Window window_;
  Tensor filters_;
  Tensor bias_;
};

/// Shrinks images with `max_pool` or `mean_pool`.
class Pooling : public Layer {
 public:
  using Function = Tensor (*)(const Tensor& images, Index size, Index stride);

  Pooling(const LayerContext& context, Function function, Index size, Index stride);
  Tensor forward(const Tensor& x, const Pass& pass) override;

 private:
  Function function_;
  Window window_;
};

/// Part of `standard_registry`.
void register_convolution(Registry& registry);

}  // namespace horo
