#pragma once

#include <functional>
#include <string_view>

#include <horo/framework/config/registry.hpp>
#include <horo/framework/geometry/manifold.hpp>

namespace horo {

/// The registry's kind for what `geometry.type` names. The factory makes its manifold with std::make_shared.
struct GeometryKind {
  static constexpr const char* name = "geometry";
  using Factory = std::function<ManifoldPtr(const Options&)>;
};

/// The geometry.type that asks a run to choose among the others. It is no geometry itself.
inline constexpr std::string_view searched_geometry = "auto";

/// The geometry that checked options name. Unlike `Registry::make`, it finds a product's factors in the same
/// registry.
ManifoldPtr make_geometry(const Options& options, const Registry& registry);

/// The built-in geometries. Part of `standard_registry`.
void register_geometries(Registry& registry);
/// Adds those if the registry has no geometry at all. Release 0.1.0 needed none to be registered.
Registry with_default_geometries(Registry registry);

}  // namespace horo
