#include <horo/framework/ops/ops.hpp>
#include <horo/layers/manifold/lorentz_linear.hpp>

namespace horo {

LorentzLinear::LorentzLinear(const LayerContext& context, Index dim, const AddLayers& activation)
    : Layer(context) {
  takes_points(Ability::lorentz_coordinates);
  weight_ = add_parameter("weight", starting_weights(dim, context));
  time_weight_ = add_parameter("time_weight", Tensor::zeros({dim}, context.dtype));
  bias_ = add_parameter("bias", starting_bias(dim, context));
  activation_ = &add_child("activation", layers_on_vectors(context, dim, activation));
  gives({activation_->output().dim, input().manifold});
}

Tensor LorentzLinear::forward(const Tensor& x, const Pass& pass) {
  const Manifold& manifold = *input().manifold;
  const Tensor spatial = manifold.to_spatial(x);
  // √c·x₀ - 1, which is 0 at the origin and in flat space, in a form that does not cancel.
  const Tensor squares = cast(manifold.curvature(), x.dtype()) * dot(spatial, spatial, Axis::keep);
  const Tensor time = squares / (1 + sqrt(1 + squares));
  return manifold.from_spatial(
      activation_->forward(linear(spatial, weight_) + time * time_weight_ + bias_, pass));
}

void register_lorentz_linear(Registry& registry) {
  registry.add<LayerKind>(
      "lorentz_linear",
      "An affine map of the hyperboloid's coordinates, with no tangent space. Points to points.",
      {dim_option(),
       {"activation", type::list(type::component(LayerKind::name)), "[]",
        "Layers for plain vectors, which act on the new spatial entries."}},
      [](const Options& options, const LayerContext& context) {
        return std::make_unique<LorentzLinear>(context, dim_or(options, context.default_dim),
                                               layers_at(options, "activation"));
      });
}

}  // namespace horo
