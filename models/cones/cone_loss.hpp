#pragma once

#include <horo/framework/geometry/manifold.hpp>
#include <horo/models/cones/cone.hpp>
#include <horo/models/pairs/examples.hpp>

namespace horo {

/// Points in the coordinates that a cone is defined in, in float64, and back. These are flat coordinates, the
/// unit ball, or the half-space with the height last.
Tensor to_cone_coordinates(const Cone& cone, const Tensor& points);
Tensor from_cone_coordinates(const Cone& cone, const Manifold& manifold, const Tensor& coordinates);

/// The energies [...] of children [..., d] in the cones of parents, both in those coordinates.
Tensor cone_energy(const Cone& cone, const Tensor& children, const Tensor& parents);

/// The loss of an example, which is a true pair and then some false ones, each as a child and a parent.
struct ConeLoss {
  Cone cone;
  /// The papers' own losses ignore how far inside a cone a true child is, and take a softmax for shadow
  /// cones. Otherwise it is max(0, margin + E) for the true pair and max(0, margin - E) for each false one.
  bool is_published = false;
  double margin = 0;
  /// The summed loss of energies [examples, pairs].
  Tensor of_energies(const Tensor& energies) const;
  /// That of examples begin ... end - 1, whose nodes are rows of `points`.
  Tensor operator()(const Tensor& points, const Examples& examples, Index begin, Index end) const;
};

}  // namespace horo
