#include <cmath>
#include <utility>

#include <horo/framework/core/error.hpp>
#include <horo/framework/geometry/manifold.hpp>
#include <horo/framework/ops/ops.hpp>

namespace horo {
namespace {

// Shorter angles are taken as this, at which angle / sinh(angle) is 1 to rounding.
constexpr double least_angle = 1e-9;

// The midpoint under weights that are divided by sinh(angle) / angle, for the angle √c·distance from the
// mean, is the mean. Iterating that converges where steps along the mean of the logs overshoot.
Tensor iterated_midpoint(const Manifold& space, const Tensor& points, const Tensor& weights) {
  constexpr int most_steps = 200;
  constexpr double shortest_move = 1e-9;
  const double root_c = std::sqrt(space.c());
  Tensor centre = space.midpoint(points, weights);
  for (int count = 0; count < most_steps; ++count) {
    const Tensor angles = root_c * space.batched_distance(centre, points) + least_angle;
    const Tensor before = std::exchange(centre, space.midpoint(points, weights * angles / sinh(angles)));
    if (!(root_c * largest_magnitude(space.distance(before, centre)) > shortest_move)) break;
  }
  return centre;
}

// The Hessian of half the mean squared distance, in the frame: a multiple of the identity, plus a term of
// rank 1 for each point.
class FrechetHessian {
 public:
  FrechetHessian() = default;
  // From the logs [..., n, d] of the points.
  FrechetHessian(double c, const Tensor& logs, const Tensor& weights) : logs_(logs) {
    const Tensor angles = std::sqrt(c) * norm(logs) + least_angle;
    const Tensor across = angles / tanh(angles);
    diagonal_ = as_column(sum(weights * across, -1, Axis::keep));
    scaled_logs_ = logs * as_column(weights * c * (1 - across) / square(angles));
    const Tensor product =
        has_few_points() ? matmul(scaled_logs_, transpose(logs)) : matmul(transpose(logs), scaled_logs_);
    matrix_ = diagonal_ * Tensor::identity(product.width(), DType::float64) + product;
  }

  // With fewer points than dimensions, by Woodbury's identity.
  Tensor inverse_times(const Tensor& vectors) const {
    const Tensor b = as_column(vectors);
    return squeeze(has_few_points()
                       ? (b - matmul(transpose(logs_), solve(matrix_, matmul(scaled_logs_, b)))) / diagonal_
                       : solve(matrix_, b),
                   -1);
  }

 private:
  bool has_few_points() const { return logs_.shape()[-2] < logs_.width(); }

  Tensor logs_;
  Tensor scaled_logs_;
  Tensor diagonal_;
  Tensor matrix_;
};

}  // namespace

// Two Newton steps from the mean give it its first and second derivatives, without a graph of the iteration.
// In a geometry with the generic midpoint, that is the Fréchet mean already.
Tensor Manifold::frechet_mean(const Tensor& points, const Tensor& weights) const {
  constexpr double tolerance = 1e-6;
  if (is_product()) {
    std::vector<Tensor> means;
    for (const Factor& factor : factors(points.width()))
      means.push_back(factor.space->frechet_mean(factor.points_of(points), weights).on(nullptr));
    return marked(concatenate(means, -1));
  }
  if (has(Ability::stereographic_coordinates)) {
    midpoint(points.detach(), weights.detach());  // only to check the arguments
    const Tensor wide = cast(weights, DType::float64);
    return karcher_mean(points, wide / sum(wide, -1, Axis::keep));
  }
  if (!has(Ability::hyperbolic_coordinates)) return midpoint(points, weights);
  if (points.rank() == 2 && weights.rank() > 0 && weights.rank() != 2) {
    return reshape(frechet_mean(points, reshape(weights, {weights.rows(), weights.width()})),
                   weights.shape().with(-1, points.width()));
  }
  const Tensor wide = cast(points, DType::float64);
  const Tensor fractions = cast(weights, DType::float64) / sum(cast(weights, DType::float64), -1, Axis::keep);
  const auto logs_from = [&](const Tensor& centre) {
    return frame_log(expand_dims(centre, -2), expand_dims(wide, -3));
  };
  Tensor centre;
  FrechetHessian hessian;
  {
    const PauseTape pause;
    centre = iterated_midpoint(*this, wide, cast(weights, DType::float64));
    hessian = FrechetHessian(c(), logs_from(centre), fractions);
  }
  Tensor step;
  for (int count = 0; count < 2; ++count) {
    step = hessian.inverse_times(sum(as_column(fractions) * logs_from(centre), -2));
    centre = frame_exp(centre, step);
  }
  if (const double length = largest_magnitude(step); std::sqrt(c()) * length > tolerance) {
    throw NumericalError(
        "frechet_mean: received points in {} whose mean was not found; the last step was {:.3g}, expected at "
        "most {:g}",
        description(), length, tolerance / std::sqrt(c()));
  }
  return cast(centre, points.dtype());
}

}  // namespace horo
