#pragma once

#include <horo/framework/ops/images.hpp>
#include <horo/layers/manifold/gyroplanes.hpp>
#include <horo/layers/manifold/means.hpp>
#include <horo/layers/sequential.hpp>

// Layers for images whose pixels are points of the experiment's geometry. Between layers a pixel is stored as
// its tangent vector at the origin, so these take and give ordinary images, and `relu` and `max_pool` act in
// the tangent space, as they do in the papers.
namespace horo {

/// The convolution of HNN++ (Shimizu et al. 2021): the β-concatenation of each window, padded with the
/// origin, and then a fully connected layer. In flat space it is an ordinary convolution.
class HyperbolicConvolution : public Layer {
 public:
  HyperbolicConvolution(const LayerContext& context, Index channels, Window window = {3, 1, 1});
  Tensor forward(const Tensor& x, const Pass& pass) override;

 private:
  Window window_;
  Gyroplanes* planes_;
};

/// The mean of the points under a sliding window.
class MidpointPooling : public Layer {
 public:
  MidpointPooling(const LayerContext& context, Window window = {2, 2}, Mean mean = Mean::midpoint);
  Tensor forward(const Tensor& x, const Pass& pass) override;

 private:
  ManifoldPtr manifold_;
  Window window_;
  Mean mean_;
};

/// Runs layers for points on each pixel. To a layer for sequences, the pixels of an image are one sequence.
class Pixelwise : public Layer {
 public:
  Pixelwise(const LayerContext& context, const AddLayers& add);
  Tensor forward(const Tensor& x, const Pass& pass) override;

 private:
  Layer* inner_;
};

/// The residual block of Poincaré ResNet (van Spengler et al. 2023): relu(x ⊕ f(x)) at each pixel, where f is
/// two convolutions with batch norm. If the shape changes, x goes through a 1 × 1 convolution with batch
/// norm.
class HyperbolicBlock : public Layer {
 public:
  HyperbolicBlock(const LayerContext& context, Index channels, Index stride = 1);
  Tensor forward(const Tensor& x, const Pass& pass) override;

 private:
  ManifoldPtr manifold_;
  Layer* inner_;
  Layer* shortcut_;
};

/// Part of `standard_registry`.
void register_hyperbolic_convolution(Registry& registry);

}  // namespace horo
