#include <cmath>
#include <numbers>

#include <horo/framework/geometry/directions.hpp>
#include <horo/framework/ops/ops.hpp>

namespace horo {

// Exactly even on a circle. Otherwise each direction moves away from those nearest to it, by shrinking steps.
Tensor spread_directions(Index count, Index dim, Random& random) {
  constexpr int steps = 100;
  constexpr double sharpness = 10;
  if (dim == 2) {
    const Tensor angles =
        cast(Tensor::arange(count), DType::float64) * (2 * std::numbers::pi / static_cast<double>(count));
    return stack({cos(angles), sin(angles)}, 1);
  }
  Tensor directions = Tensor::normal({count, dim}, 1, random, DType::float64);
  for (int left = steps; left > 0 && count > 1; --left) {
    directions = directions / norm(directions, Axis::keep);
    const Tensor nearness =
        where(Tensor::identity(count, DType::boolean), -HUGE_VAL, sharpness * linear(directions, directions));
    directions = directions - 0.5 * left / steps * matmul(softmax(nearness), directions);
  }
  return directions / norm(directions, Axis::keep);
}

}  // namespace horo
