#include <horo/layers/manifold/tangent.hpp>

namespace horo {

Tangent::Tangent(const LayerContext& context, const AddLayers& add) : TangentLayer(context) {
  takes_points();
  inner_ = &add_child("layers", layers_on_vectors(context, input().dim, add));
  gives({inner_->output().dim, input().manifold});
}

void register_tangent(Registry& registry) {
  registry.add<LayerKind>("tangent", "Runs layers in the tangent space at the origin. Points to points.",
                          {layers_option("Layers that take and give plain vectors.")},
                          [](const Options& options, const LayerContext& context) {
                            return std::make_unique<Tangent>(context, layers_at(options, "layers"));
                          });
}

}  // namespace horo
