#pragma once

#include <optional>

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
  /// As in PyTorch: the window stays inside the padded image. The padding holds `value`.
  Pooling(const LayerContext& context, Function function, Window window, double value);
  Tensor forward(const Tensor& x, const Pass& pass) override;

 private:
  Function function_;
  Window window_;
  std::optional<double> padding_value_;
};

/// For layers on images: rows as [rows, height, width, channels].
Tensor as_images(const Tensor& rows, const ImageShape& image);
/// The output of a convolution. It throws, naming the layer, unless the window fits the input.
ImageShape convolved_shape(const LayerContext& context, Index channels, Window window);
/// The options `channels`, `size`, `stride` and `padding`, and the window that they give.
std::vector<Option> convolution_options();
Window convolution_window(const Options& options);
/// The same for pooling, with `size` and `stride`.
ImageShape pooled_shape(const LayerContext& context, Window window);
std::vector<Option> pooling_options();
Window pooling_window(const Options& options);

/// Part of `standard_registry`.
void register_convolution(Registry& registry);

}  // namespace horo
