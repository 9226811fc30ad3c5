#include <horo/framework/core/error.hpp>
#include <horo/framework/geometry/hyperbolic/hyperbolic.hpp>
#include <horo/framework/tensor/launch.hpp>

namespace horo {
namespace {

// The pairwise kernel splits the means over the threads, so it is slow for a single one.
Tensor squares_about(const Tensor& means, const Tensor& points) {
  const Tensor rows = points.rank() > 2 ? means : reshape(means, {means.rows(), means.width()});
  if (rows.shape()[-2] > 1) return pairwise_squares(rows, points);
  const Tensor offsets = points - rows;
  return dot(offsets, offsets);
}

// The inversion about the point `pole` of the last axis, given the numerator of its last entry.
Tensor inverted(const Tensor& x, const Tensor& last, double pole) {
  const Tensor sideways = slice(x, -1, 0, x.width() - 1);
  return concatenate({2 * sideways, last}, -1) /
         (dot(sideways, sideways, Axis::keep) + square(slice(x, -1, x.width() - 1, x.width()) - pole));
}

}  // namespace

double checked_curvature(double c, Curvature curvature) {
  if (!(c > 0)) {
    throw InputError(
        "received c = {}, expected c > 0: the curvature is -c, and flat space is the geometry 'euclidean'",
        c);
  }
  return in_curvature_range("c", c, curvature);
}

double in_curvature_range(std::string_view symbol, double value, Curvature curvature) {
  const bool learned = curvature == Curvature::learned;
  const double low = learned ? limits::smallest_learned_curvature : limits::smallest_curvature;
  const double high = learned ? limits::largest_learned_curvature : limits::largest_curvature;
  if (value < low || value > high) {
    throw InputError("received {0} = {1}, expected a {2} {0} from {3} to {4}", symbol, value,
                     learned ? "learned" : "fixed", low, high);
  }
  return value;
}

Tensor checked(Tensor result) {
  if (!kernels::runs_on_cpu(result)) kernels::check_reports();
  return result;
}

PointGuard guard_for(const Manifold& manifold, std::string_view op, DType dtype,
                     std::initializer_list<Tensor> vectors, std::initializer_list<Tensor> scalars) {
  const double smallest_gap = limits::smallest_gap(dtype);
  const bool on_cpu = std::ranges::all_of(vectors, kernels::runs_on_cpu<Tensor>) &&
                      std::ranges::all_of(scalars, kernels::runs_on_cpu<Tensor>);
  // A gap gives a radius only in hyperbolic space, and on the GPU a learned c may be ahead of the host's
  // copy.
  const double gap_to_beat = !manifold.has(Ability::hyperbolic_coordinates) ? 0
                             : !on_cpu && manifold.learns_curvature()
                                 ? 1
                                 : manifold.health().gap_to_beat(manifold.c());
  if (on_cpu) return {smallest_gap, gap_to_beat, op, &manifold.health()};
  return {.smallest_gap = smallest_gap,
          .gap_to_beat = gap_to_beat,
          .report = open_health_report(manifold, Device::cuda, op)};
}

// Inside a step on the GPU, the row kernels report an overflow, and the steps are then taken again one by
// one.
Tensor shortened(const Tensor& v) {
  if (kernels::is_in_step() || !(largest_magnitude(v) > limits::largest_entry)) return v;
  const Tensor peaks = max(abs(v.detach()), -1, Axis::keep);
  return v * clamp(limits::largest_entry / peaks, 0, 1);
}

LiftedMean::LiftedMean(const Tensor& coordinates, const Tensor& gaps, const Tensor& weights) {
  const Tensor lifted = weights * (2 / (coordinates.rank() > 2 ? expand_dims(gaps, -2) : gaps));
  totals = sum(lifted, -1);
  means = matmul(lifted, coordinates) / as_column(totals);
  squares = sum(lifted * reshape(squares_about(means, coordinates), lifted.shape()), -1);
}

Tensor half_space_of_ball(const Tensor& x) { return inverted(x, 1 - dot(x, x, Axis::keep), 1); }

Tensor ball_of_half_space(const Tensor& y) {
  const Tensor heights = slice(y.detach(), -1, y.width() - 1, y.width());
  for (Index row = 0; row < heights.size(); ++row) {
    if (!(heights.at(row) > 0))
      throw InputError(
          "row {}: received the height {:g}, expected one above 0 in the upper half-space; it comes last",
          row + 1, heights.at(row));
  }
  return inverted(y, dot(y, y, Axis::keep) - 1, -1);
}

Tensor spatial_part(const Tensor& ambient, double c) {
  // Loose enough for files that were written with six digits.
  constexpr double tolerance = 1e-4;
  Tensor spatial = slice(ambient, -1, 1, ambient.width());
  const Tensor lengths = norm(spatial.detach());
  for (Index row = 0; row < lengths.size(); ++row) {
    const double time = ambient.at(row * ambient.width());
    const double expected = std::hypot(lengths.at(row), 1 / std::sqrt(c));
    if (std::abs(time - expected) > tolerance * expected) {
      throw InputError(
          "row {}: received time entry {:g}, expected {:g} on the hyperboloid with c = {:g}; time comes "
          "first",
          row + 1, time, expected, c);
    }
  }
  return spatial;
}

}  // namespace horo
