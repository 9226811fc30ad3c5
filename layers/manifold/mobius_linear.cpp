#include <horo/framework/ops/products.hpp>
#include <horo/layers/manifold/mobius_linear.hpp>

namespace horo {

GyroBias::GyroBias(const LayerContext& context) : Layer(context) {
  bias_ = add_parameter("bias", takes_points().from_tangent(Tensor::zeros({input().dim}, context.dtype)));
}

Tensor GyroBias::forward(const Tensor& x, const Pass& /*pass*/) { return input().manifold->add(x, bias_); }

MobiusLinear::MobiusLinear(const LayerContext& context, Index dim, bool bias) : TangentLayer(context) {
  const Manifold& manifold = takes_points();
  gives({dim, input().manifold});
  weight_ = add_parameter("weight", starting_weights(dim, context));
  if (bias) bias_ = add_parameter("bias", manifold.from_tangent(Tensor::zeros({dim}, context.dtype)));
}

Tensor MobiusLinear::on_vectors(const Tensor& v, const Pass& /*pass*/) {
  const Tensor product = linear(v, weight_);
  return bias_.defined() ? input().manifold->add_to_tangent(product, bias_) : product;
}

void register_mobius_linear(Registry& registry) {
  registry.add<LayerKind>("mobius_linear", "A Möbius matrix product, then a gyro-bias. Points to points.",
                          {dim_option(), {"bias", type::flag(), "true", "Whether to add a gyro-bias."}},
                          [](const Options& options, const LayerContext& context) {
                            return std::make_unique<MobiusLinear>(
                                context, dim_or(options, context.default_dim), options.flag("bias"));
                          });
  registry.add<LayerKind>(
      "gyro_bias", "Möbius addition of a learned point. Points to points.", {},
      [](const Options&, const LayerContext& context) { return std::make_unique<GyroBias>(context); });
}

}  // namespace horo
