#include <horo/framework/core/error.hpp>
#include <horo/framework/geometry/geometry_kind.hpp>

namespace horo {

ManifoldPtr make_manifold(std::string_view name, double c, Curvature curvature) {
  if (name == "euclidean") return euclidean();
  if (name == "poincare") return poincare(c, curvature);
  if (name == "lorentz") return lorentz(c, curvature);
  throw InputError("received geometry '{}', expected euclidean, poincare or lorentz", name);
}

void register_geometries(Registry& registry) {
  const auto make = [](const Options& options) {
    try {
      return make_manifold(options.text("type"), options.number("c"),
                           options.flag("learn_c") ? Curvature::learned : Curvature::fixed);
    } catch (const InputError& error) {
      throw InputError("{}: {}", options.where("c"), error.what());
    }
  };
  const std::vector<Option> curvature{{"c", type::number(), "1", "The curvature is -c, so c is above 0."},
                                      {"learn_c", type::flag(), "false", "Whether training changes c."}};
  std::vector<Option> unused = curvature;
  for (Option& option : unused)
    option.help = "Not used. It is accepted so that one file serves every geometry.";
  registry.add<GeometryKind>("euclidean", "Flat space.", unused, make);
  registry.add<GeometryKind>("poincare", "Hyperbolic space, as the Poincaré ball.", curvature, make);
  registry.add<GeometryKind>("lorentz", "Hyperbolic space, as the hyperboloid.", curvature, make);
}

Registry with_default_geometries(Registry registry) {
  if (registry.names(GeometryKind::name).empty()) register_geometries(registry);
  return registry;
}

}  // namespace horo
