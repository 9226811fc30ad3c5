#include <horo/framework/ops/products.hpp>
#include <horo/layers/euclidean/linear.hpp>

namespace horo {

Linear::Linear(const LayerContext& context, Index dim, bool bias) : Layer(context) {
  takes_vectors();
  gives({dim});
  weight_ = add_parameter("weight", starting_weights(dim, context));
  if (bias) bias_ = add_parameter("bias", starting_bias(dim, context));
}

Tensor Linear::forward(const Tensor& x, const Pass& /*pass*/) { return linear(x, weight_, bias_); }

void register_linear(Registry& registry) {
  registry.add<LayerKind>("linear", "An affine map. Vectors to vectors.",
                          {dim_option(), {"bias", type::flag(), "true", "Whether to add a bias."}},
                          [](const Options& options, const LayerContext& context) {
                            return std::make_unique<Linear>(context, dim_or(options, context.default_dim),
                                                            options.flag("bias"));
                          });
}

}  // namespace horo
