#include <horo/framework/core/error.hpp>
#include <horo/layers/manifold/maps.hpp>

namespace horo {

ExpMap::ExpMap(const LayerContext& context) : TangentLayer(context) {
  takes_vectors();
  gives({input().dim, context.manifold});
}

LogMap::LogMap(const LayerContext& context) : TangentLayer(context) {
  takes_points();
  gives({input().dim});
}

ChangeCurvature::ChangeCurvature(const LayerContext& context, double c, Curvature curvature)
    : TangentLayer(context) {
  const Manifold& manifold = takes_points(Ability::constant_curvature);
  try {
    gives({input().dim, manifold.with_c(c, curvature)});
  } catch (const InputError& error) {
    throw InputError("{}: {}", context.where, error.what());
  }
  add_curvature("c", output().manifold);
}

void register_maps(Registry& registry) {
  registry.add<LayerKind>(
      "exp_map", "The exponential map at the origin: v goes to distance |v|. Vectors to points.", {},
      [](const Options&, const LayerContext& context) { return std::make_unique<ExpMap>(context); });
  registry.add<LayerKind>(
      "log_map", "The logarithmic map at the origin, which undoes exp_map. Points to vectors.", {},
      [](const Options&, const LayerContext& context) { return std::make_unique<LogMap>(context); });
  registry.add<LayerKind>(
      "change_curvature",
      "Moves to another curvature, keeping each point's direction and radius. Points to points.",
      {{"c", type::number(), Option::unset,
        "The c from here on, which on a sphere is -k; that of its input if not set."},
       {"learn_c", type::flag(), "true", "Whether training changes it."}},
      [](const Options& options, const LayerContext& context) {
        const Manifold& before = context.input.manifold ? *context.input.manifold : *context.manifold;
        before.require(Ability::constant_curvature, context.where);
        return std::make_unique<ChangeCurvature>(
            context, options.has("c") ? options.number("c") : before.c_of_any_sign().item(),
            options.flag("learn_c") ? Curvature::learned : Curvature::fixed);
      });
}

}  // namespace horo
