#include <horo/layers/manifold/logistic_regression.hpp>

namespace horo {

LogisticRegression::LogisticRegression(const LayerContext& context, Index classes) : Layer(context) {
  offsets_ = add_parameter(
      "offsets",
      takes_points(Ability::hyperplanes).from_tangent(Tensor::zeros({classes, input().dim}, context.dtype)));
  normals_ = add_parameter("normals", starting_weights(classes, context));
  gives({classes});
}

Tensor LogisticRegression::forward(const Tensor& x, const Pass& pass) {
  if (x.rank() != 2) return forward_as_rows(x, pass);
  return input().manifold->hyperplane_logits(x, offsets_, normals_);
}

void register_logistic_regression(Registry& registry) {
  registry.add<LayerKind>(
      "mlr", "Logistic regression by distances from hyperplanes. Points to vectors of scores.",
      {dim_option("The number of hyperplanes; the number of classes if not set.")},
      [](const Options& options, const LayerContext& context) {
        return std::make_unique<LogisticRegression>(context, dim_or(options, context.classes));
      });
}

}  // namespace horo
