#pragma once

#include <horo/framework/autodiff/parameter.hpp>
#include <horo/framework/geometry/manifold.hpp>

// The built-in geometries beyond flat and hyperbolic space.
namespace horo {

/// The sphere of curvature k > 0. Points are stored in stereographic coordinates, and files hold x0 ... xd.
ManifoldPtr sphere(double k = 1, Curvature curvature = Curvature::fixed);

/// The stereographic model of curvature k (Bachmann, Bécigneul and Ganea 2020): the Poincaré ball for k < 0,
/// flat space with distances 2|x - y| at 0, and the sphere above. A learned k may pass through 0.
ManifoldPtr stereographic(double k = -1, Curvature curvature = Curvature::fixed);

/// The product of these geometries (Gu et al. 2019), each with its dimension. A row of any other width than
/// their total, such as a hidden layer's, is divided in the same proportions.
///
///     product({{poincare(), 4}, {sphere(), 4}, {euclidean(), 2}})
ManifoldPtr product(const std::vector<std::pair<ManifoldPtr, Index>>& factors);

/// The c of `manifold`, named "curvature", or those of its factors, from "curvature.0" on. They may be fixed.
std::vector<Parameter> curvatures_of(const ManifoldPtr& manifold);
/// How many coordinates a point of dimension `dim` has in files.
Index ambient_width(const Manifold& manifold, Index dim);

}  // namespace horo
