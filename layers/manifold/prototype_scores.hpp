#pragma once

#include <horo/layers/layer.hpp>

namespace horo {

/// Scores each class by minus a learned multiple of the distance to its prototype, a learned point. Plain
/// vectors are taken for points of flat space.
class PrototypeScores : public Layer {
 public:
  /// `start` has a tangent vector at the origin for each class.
  PrototypeScores(const LayerContext& context, const Tensor& start);
  Tensor forward(const Tensor& x, const Pass& pass) override;
  bool gives_scores() const override { return true; }

  const Tensor& prototypes() const { return prototypes_; }

 private:
  ManifoldPtr manifold_;
  Tensor prototypes_;
  Tensor log_scale_;
};

/// Part of `standard_registry`.
void register_prototype_scores(Registry& registry);

}  // namespace horo
