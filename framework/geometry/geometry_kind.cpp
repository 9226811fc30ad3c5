#include <horo/framework/core/error.hpp>
#include <horo/framework/geometry/geometries.hpp>
#include <horo/framework/geometry/geometry_kind.hpp>

namespace horo {
namespace {

// A factory whose errors name the setting of the curvature.
GeometryKind::Factory of_curvature(const char* key, std::function<ManifoldPtr(double, Curvature)> make) {
  return [key, make = std::move(make)](const Options& options) {
    try {
      return make(options.number(key), options.flag("learn_c") ? Curvature::learned : Curvature::fixed);
    } catch (const InputError& error) {
      throw InputError("{}: {}", options.where(key), error.what());
    }
  };
}

std::vector<Option> product_options() {
  OptionType factor = type::component(GeometryKind::name);
  factor.options = {{"dim", type::integer(1, 4096), Option::unset, "Its dimension."}};
  return {{"factors", type::list(factor), "[poincare, sphere]",
           "Other geometries, each with its own keys and a dim. Those without a dim share what is left of "
           "model.dim."},
          {"learn_c", type::flag(), "false", "Whether training changes the curvature of every factor."}};
}

}  // namespace

ManifoldPtr make_manifold(std::string_view name, double c, Curvature curvature) {
  if (name == "euclidean") return euclidean();
  if (name == "poincare") return poincare(c, curvature);
  if (name == "lorentz") return lorentz(c, curvature);
  throw InputError("received geometry '{}', expected euclidean, poincare or lorentz", name);
}

ManifoldPtr make_geometry(const Options& options, const Registry& registry) {
  if (options.text("type") != "product") return registry.make<GeometryKind>(options);
  std::vector<std::pair<ManifoldPtr, Index>> factors;
  for (Options factor : options.sections("factors")) {
    if (factor.text("type") == "product")
      throw InputError("{}: received a product as a factor, expected its own factors in its place",
                       factor.where());
    if (options.flag("learn_c") && factor.has("learn_c"))
      factor = factor.with("learn_c", Config::scalar("true"));
    factors.emplace_back(registry.make<GeometryKind>(factor), factor.has("dim") ? factor.integer("dim") : 1);
  }
  if (factors.empty())
    throw InputError("{}: received no factors, expected at least one", options.where("factors"));
  return product(factors);
}

void register_geometries(Registry& registry) {
  const std::vector<Option> curvature{{"c", type::number(), "1", "The curvature is -c, so c is above 0."},
                                      {"learn_c", type::flag(), "false", "Whether training changes c."}};
  std::vector<Option> unused = curvature;
  for (Option& option : unused)
    option.help = "Not used. It is accepted so that one file serves every geometry.";
  registry.add<GeometryKind>("euclidean", "Flat space.", unused, [](const Options&) { return euclidean(); });
  registry.add<GeometryKind>("poincare", "Hyperbolic space, as the Poincaré ball.", curvature,
                             of_curvature("c", poincare));
  registry.add<GeometryKind>("lorentz", "Hyperbolic space, as the hyperboloid.", curvature,
                             of_curvature("c", lorentz));
  registry.add<GeometryKind>(
      "sphere", "The sphere.",
      {{"k", type::number(), "1",
        "The curvature, above 0. The radius is 1 / √k. For a map and for DLME the default is 0.01."},
       {"learn_c", type::flag(), "false", "Whether training changes k."}},
      of_curvature("k", sphere));
  registry.add<GeometryKind>(
      "stereographic", "Hyperbolic, flat or spherical space, by the sign of its curvature.",
      {{"k", type::number(), "-1", "The curvature."},
       {"learn_c", type::flag(), "false", "Whether training changes k, which may pass through 0."}},
      of_curvature("k", stereographic));
  registry.add<GeometryKind>(
      "product", "Several geometries side by side, whose squared distances add up.", product_options(),
      [](const Options& options) { return make_geometry(options, with_default_geometries({})); });
  registry.add<GeometryKind>(
      std::string(searched_geometry),
      "Tries flat space, the ball, the sphere and products of them, and keeps the best.",
      {{"c", type::positive(), "1",
        "The c of each ball. Each sphere has a tenth of it for k, which gives it about as much room."},
       {"learn_c", type::flag(), "false", "Whether training changes those curvatures."}},
      [](const Options& options) -> ManifoldPtr {
        throw InputError("{}: received auto, expected a geometry; only a run's own geometry.type can be auto",
                         options.where("type"));
      });
}

Registry with_default_geometries(Registry registry) {
  if (registry.names(GeometryKind::name).empty()) register_geometries(registry);
  return registry;
}

}  // namespace horo
