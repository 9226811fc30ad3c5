#pragma once

#include <horo/layers/layer.hpp>

namespace horo {

/// The Busemann function of points x[..., d] for k ideal points, as [..., k]. It is 0 at the origin, and
/// falls by 1 for each unit of distance towards directions[k, d], whose lengths do not matter.
Tensor busemann(const Tensor& x, const Tensor& directions);

/// Scores each class by minus the Busemann function of its prototype on the boundary, less a penalty for the
/// point's radius (Ghadimi Atigh, Keller-Ressel and Mettes 2021). In flat space a score is the projection on
/// a unit vector.
class BusemannPrototypes : public Layer {
 public:
  /// The prototypes start evenly spread. The penalty is the same for all classes, so softmax ignores it.
  BusemannPrototypes(const LayerContext& context, Index classes, double penalty = 1.1, bool learns = false);
  Tensor forward(const Tensor& x, const Pass& pass) override;
  bool gives_scores() const override { return true; }

 private:
  Tensor prototypes_;
  double penalty_;
};

/// Part of `standard_registry`.
void register_busemann(Registry& registry);

}  // namespace horo
