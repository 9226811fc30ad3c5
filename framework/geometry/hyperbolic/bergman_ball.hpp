#pragma once

#include <horo/framework/geometry/manifold.hpp>

// The ball of ℂᵐ with the Bergman metric. It borrows the points of a hyperbolic manifold of dimension 2m, and
// reads their ball coordinates as real and imaginary parts in turn. Distances from the origin are the same in
// both spaces, and at m = 1 all distances are. Leading axes broadcast, and all of this is differentiable.

namespace horo {

/// The automorphism that swaps `a` with the origin, applied to `z`. It is its own inverse.
Tensor bergman_swap(const Tensor& a, const Tensor& z);

/// Its gradient at a = z is zero.
Tensor bergman_distance(const Tensor& a, const Tensor& z);

/// sinh²(√c·distance / 2), which is smooth at a = z.
Tensor bergman_separation(const Tensor& a, const Tensor& z);

/// Throws, naming `what`, unless rows of this width are complex vectors of a curved space.
void require_bergman_ball(std::string_view what, const Manifold& manifold, Index dim);

}  // namespace horo
