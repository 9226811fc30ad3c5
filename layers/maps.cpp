#include <horo/layers/maps.hpp>

namespace horo {

ExpMap::ExpMap(const LayerContext& context) : Layer(context) {
  takes_vectors();
  gives({input().dim, context.manifold});
}

Tensor ExpMap::forward(const Tensor& x, const Pass& /*pass*/) { return output().manifold->from_tangent(x); }

LogMap::LogMap(const LayerContext& context) : Layer(context) {
  takes_points();
  gives({input().dim});
}

Tensor LogMap::forward(const Tensor& x, const Pass& /*pass*/) { return input().manifold->to_tangent(x); }

void register_maps(Registry& registry) {
  registry.add<LayerKind>(
      "exp_map", "The exponential map at the origin: v goes to distance |v|. Vectors to points.", {},
      [](const Options&, const LayerContext& context) { return std::make_unique<ExpMap>(context); });
  registry.add<LayerKind>(
      "log_map", "The logarithmic map at the origin, which undoes exp_map. Points to vectors.", {},
      [](const Options&, const LayerContext& context) { return std::make_unique<LogMap>(context); });
}

}  // namespace horo
