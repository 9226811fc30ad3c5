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

}  // namespace horo
