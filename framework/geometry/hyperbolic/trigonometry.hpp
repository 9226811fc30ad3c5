#pragma once

#include <horo/framework/geometry/manifold.hpp>

namespace horo {

// Functions of signed lengths in a space of curvature -c, element by element. They hold in flat space too,
// and are differentiable in c.

/// sinh(√c·length) / √c, which is the length itself in flat space. To avoid overflow, the length is capped
/// beyond the boundary of every precision; `from_spatial` counts such a point as clamped.
Tensor curved_sinh(const Tensor& lengths, const Manifold& manifold);
/// cosh(√c·length), with the same cap.
Tensor curved_cosh(const Tensor& lengths, const Manifold& manifold);

}  // namespace horo
