#pragma once

#include <horo/layers/layer.hpp>

namespace horo {

/// Multinomial logistic regression (Ganea, Bécigneul and Hofmann 2018): each class scores a point by its
/// signed distance from a learned hyperplane, times the length of that hyperplane's normal.
class LogisticRegression : public Layer {
 public:
  LogisticRegression(const LayerContext& context, Index classes);
  Tensor forward(const Tensor& x, const Pass& pass) override;
  bool gives_scores() const override { return true; }

 private:
  Tensor offsets_;
  Tensor normals_;
};

/// Part of `standard_registry`.
void register_logistic_regression(Registry& registry);

}  // namespace horo
