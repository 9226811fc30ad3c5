#pragma once

#include <horo/layers/sequential.hpp>

namespace horo {

/// Replaces each node by the weighted sum over its neighbourhood.
/// Points are summed in the tangent space at the origin.
class Aggregation : public TangentLayer {
 public:
  explicit Aggregation(const LayerContext& context);
  Tensor on_vectors(const Tensor& v, const Pass& pass) override;
};

/// The hyperbolic graph convolution of Chami et al. (2019): a Möbius layer, aggregation, and an activation in
/// the tangent space. In flat space it is the graph convolution of Kipf and Welling (2017).
class GraphConvolution : public TangentLayer {
 public:
  GraphConvolution(const LayerContext& context, Index dim, const AddLayers& activation = {},
                   bool bias = true);
  Tensor on_vectors(const Tensor& v, const Pass& pass) override;

 private:
  TangentLayer* linear_;
  TangentLayer* aggregation_;
  Layer* activation_;
};

/// Part of `standard_registry`.
void register_graph_convolution(Registry& registry);

}  // namespace horo
