#include <cmath>

#include <horo/framework/ops/ops.hpp>
#include <horo/layers/manifold/prototype_scores.hpp>

namespace horo {

PrototypeScores::PrototypeScores(const LayerContext& context, const Tensor& start)
    : Layer(context), manifold_(input().manifold_or_flat()) {
  constexpr double starting_scale = 4;
  gives({start.rows()});
  prototypes_ = add_parameter("prototypes", manifold_->from_tangent(cast(start, context.dtype)));
  log_scale_ = add_parameter("log_scale", Tensor::scalar(std::log(starting_scale), context.dtype));
}

Tensor PrototypeScores::forward(const Tensor& x, const Pass& pass) {
  if (x.rank() != 2) return forward_as_rows(x, pass);
  return manifold_->pairwise_distance(x.on(manifold_), prototypes_) * -exp(log_scale_);
}

void register_prototype_scores(Registry& registry) {
  registry.add<LayerKind>(
      "prototype_scores",
      "Scores classes by the distance to a learned point for each. Points to vectors of scores.",
      {dim_option("The number of prototypes; the number of classes if not set.")},
      [](const Options& options, const LayerContext& context) {
        return std::make_unique<PrototypeScores>(context,
                                                 starting_weights(dim_or(options, context.classes), context));
      });
}

}  // namespace horo
