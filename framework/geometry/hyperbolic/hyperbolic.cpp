#include <horo/framework/core/error.hpp>
#include <horo/framework/geometry/hyperbolic/hyperbolic.hpp>
#include <horo/framework/tensor/launch.hpp>

namespace horo {

double checked_curvature(double c, Curvature curvature) {
  if (!(c > 0)) {
    throw InputError(
        "received c = {}, expected c > 0: the curvature is -c, and flat space is the geometry 'euclidean'",
        c);
  }
  const bool learned = curvature == Curvature::learned;
  const double low = learned ? limits::smallest_learned_curvature : limits::smallest_curvature;
  const double high = learned ? limits::largest_learned_curvature : limits::largest_curvature;
  if (c < low || c > high) {
    throw InputError("received c = {}, expected a {} c from {} to {}", c, learned ? "learned" : "fixed", low,
                     high);
  }
  return c;
}

PointGuard guard_for(const Manifold& manifold, std::string_view op, DType dtype,
                     std::initializer_list<Tensor> vectors, std::initializer_list<Tensor> scalars) {
  const double smallest_gap = limits::smallest_gap(dtype);
  if (std::ranges::all_of(vectors, kernels::runs_on_cpu<Tensor>) &&
      std::ranges::all_of(scalars, kernels::runs_on_cpu<Tensor>))
    return {smallest_gap, manifold.health().gap_to_beat(manifold.c()), op, &manifold.health()};
  // A learned c may be ahead of the host's copy.
  return {.smallest_gap = smallest_gap,
          .gap_to_beat = manifold.learns_curvature() ? 1 : manifold.health().gap_to_beat(manifold.c()),
          .report = open_health_report(manifold, Device::cuda, op)};
}

// Inside a step on the GPU, the row kernels report an overflow, and the steps are then taken again one by
// one.
Tensor shortened(const Tensor& v) {
  if (kernels::is_in_step() || !(largest_magnitude(v) > limits::largest_entry)) return v;
  const Tensor peaks = max(abs(v.detach()), -1, Axis::keep);
  return v * clamp(limits::largest_entry / peaks, 0, 1);
}

// The pairwise kernel splits the means over the threads, so it is slow for a single one.
Tensor squares_about(const Tensor& means, const Tensor& points) {
  const Tensor rows = points.rank() > 2 ? means : reshape(means, {means.rows(), means.width()});
  if (rows.shape()[-2] > 1) return pairwise_squares(rows, points);
  const Tensor offsets = points - rows;
  return dot(offsets, offsets);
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
