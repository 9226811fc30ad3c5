#pragma once

#include <horo/framework/geometry/manifold.hpp>
#include <horo/framework/ops/shape.hpp>

namespace horo {

/// The two means of points. The midpoint has a closed form, and the Fréchet mean costs many times as much.
enum class Mean : std::uint8_t { midpoint, frechet };

/// Of points [..., n, d] under weights [..., n], as [..., d].
inline Tensor mean_of_points(const Tensor& points, const Tensor& weights, Mean mean) {
  const Manifold& manifold = manifold_of("mean_of_points", points);
  const Tensor rows = expand_dims(weights, -2);
  return squeeze(
      mean == Mean::frechet ? manifold.frechet_mean(points, rows) : manifold.midpoint(points, rows), -2);
}

}  // namespace horo
