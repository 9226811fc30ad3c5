#pragma once

#include <horo/layers/layer.hpp>

namespace horo {

/// The logistic regression of Hyperbolic Neural Networks++ (Shimizu et al. 2021), which is also the gyroplane
/// layer of Mathieu et al. (2019). Output k is the signed distance from a hyperplane, times the length of its
/// normal. The hyperplane crosses the normal's ray at a learned distance. In flat space the layer is affine.
class Gyroplanes : public Layer {
 public:
  Gyroplanes(const LayerContext& context, Index planes);
  Tensor forward(const Tensor& x, const Pass& pass) override;
  bool gives_scores() const override { return true; }
  /// The output for points that are not stored as rows. `product(planes)` multiplies their spatial entries on
  /// the hyperboloid, followed by √c times the time entry, by each row of planes [k, d + 1].
  Tensor from_products(const std::function<Tensor(const Tensor& planes)>& product) const;

 private:
  Tensor normals_;
  Tensor distances_;
};

/// The fully connected layer of the same paper. `Gyroplanes` gives its output's signed distance from each
/// coordinate hyperplane. In flat space the layer is affine.
class FullyConnected : public Layer {
 public:
  FullyConnected(const LayerContext& context, Index dim);
  Tensor forward(const Tensor& x, const Pass& pass) override;

 private:
  Layer* planes_;
};

/// Part of `standard_registry`.
void register_gyroplanes(Registry& registry);

}  // namespace horo
