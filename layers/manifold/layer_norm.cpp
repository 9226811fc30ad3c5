#include <cmath>

#include <horo/framework/ops/ops.hpp>
#include <horo/layers/manifold/layer_norm.hpp>

namespace horo {

LayerNorm::LayerNorm(const LayerContext& context, double eps) : TangentLayer(context), eps_(eps) {
  const Index dim = input().dim;
  scale_ =
      add_parameter("scale", Tensor::full({dim}, input().manifold ? 1 / std::sqrt(dim) : 1, context.dtype));
  shift_ = add_parameter("shift", Tensor::zeros({dim}, context.dtype));
}

Tensor LayerNorm::on_vectors(const Tensor& v, const Pass& /*pass*/) {
  const Tensor centred = v - mean(v, -1, Axis::keep);
  return centred / sqrt(dot(centred, centred, Axis::keep) / static_cast<double>(v.width()) + eps_) * scale_ +
         shift_;
}

void register_layer_norm(Registry& registry) {
  registry.add<LayerKind>("layer_norm", "Layer normalisation. Vectors to vectors, or points to points.",
                          {{"eps", type::positive(), "1e-5", "Added to the variance."}},
                          [](const Options& options, const LayerContext& context) {
                            return std::make_unique<LayerNorm>(context, options.number("eps"));
                          });
}

}  // namespace horo
