#include <horo/framework/core/error.hpp>
#include <horo/layers/tangent.hpp>

namespace horo {

Tangent::Tangent(const LayerContext& context, const std::function<void(Sequential&)>& fill) : Layer(context) {
  takes_points();
  LayerContext inside = context;
  inside.input.manifold = nullptr;
  auto inner = std::make_unique<Sequential>(inside);
  fill(*inner);
  if (inner->output().manifold) {
    throw InputError("{}: its layers give {}, expected plain vectors; it applies exp_map itself",
                     context.where, inner->output().description());
  }
  gives({inner->output().dim, input().manifold});
  inner_ = &add_child("layers", std::move(inner));
}

Tensor Tangent::forward(const Tensor& x, const Pass& pass) {
  const Manifold& manifold = *input().manifold;
  return manifold.from_tangent(inner_->forward(manifold.to_tangent(x), pass));
}

void register_tangent(Registry& registry) {
  registry.add<LayerKind>("tangent", "Runs layers in the tangent space at the origin. Points to points.",
                          {layers_option("Layers that take and give plain vectors.")},
                          [](const Options& options, const LayerContext& context) {
                            return std::make_unique<Tangent>(context, [&](Sequential& inner) {
                              for (const Options& layer : options.sections("layers")) inner.add(layer);
                            });
                          });
}

}  // namespace horo
