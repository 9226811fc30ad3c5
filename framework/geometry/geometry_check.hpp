#pragma once

#include <horo/framework/geometry/geometry_kind.hpp>

// Internal: what `horo check-geometry` and `horo check-layer` know of geometries.
namespace horo {

/// The geometry that unchecked settings name. Unless they say otherwise, a curvature is learned and is not
/// ±1, at which code that forgets it would pass.
ManifoldPtr geometry_to_check(const Registry& registry, const Config& settings);

struct GeometryFinding {
  std::string check;
  /// Empty if it passed.
  std::vector<std::string> faults;
};

/// Tries the axioms in both precisions, broadcasting, and each op's derivatives against finite differences.
std::vector<GeometryFinding> check_geometry(const Manifold& manifold, Index dim);

}  // namespace horo
