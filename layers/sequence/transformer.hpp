#pragma once

#include <horo/layers/layer.hpp>

namespace horo {

/// x ⊕ p, where p holds the sines and cosines of the step's position (Vaswani et al. 2017), at a learned
/// distance from the origin. Masked steps are not counted.
class Positions : public TangentLayer {
 public:
  explicit Positions(const LayerContext& context);
  Tensor on_vectors(const Tensor& v, const Pass& pass) override;

 private:
  ManifoldPtr space_;
  Tensor length_;
};

struct TransformerSettings {
  Index blocks = 1;
  Index heads = 1;
  /// The width of the feed-forward layers; twice the input's if it is 0.
  Index hidden = 0;
  double dropout = 0.1;
  bool positions = true;
  bool causal = false;
};

/// Positions, some blocks, and a layer norm. A block takes x to x ⊕ attention(norm(x)), and then to
/// x ⊕ feed-forward(norm(x)). Plain vectors are taken as points of flat space.
class Transformer : public TangentLayer {
 public:
  explicit Transformer(const LayerContext& context, const TransformerSettings& settings = {});
  Tensor on_vectors(const Tensor& v, const Pass& pass) override;

 private:
  Layer* inner_;
};

/// Part of `standard_registry`.
void register_transformer(Registry& registry);

}  // namespace horo
