#pragma once

#include <functional>

#include <horo/framework/config/registry.hpp>
#include <horo/framework/geometry/manifold.hpp>

namespace horo {

/// The registry's kind for what `geometry.type` names. The factory makes its manifold with std::make_shared.
struct GeometryKind {
  static constexpr const char* name = "geometry";
  using Factory = std::function<ManifoldPtr(const Options&)>;
};

/// Flat space, the ball and the hyperboloid. Part of `standard_registry`.
void register_geometries(Registry& registry);
/// Adds those if the registry has no geometry at all. Release 0.1.0 needed none to be registered.
Registry with_default_geometries(Registry registry);

}  // namespace horo
