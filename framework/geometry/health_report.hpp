#pragma once

#include <horo/framework/device/reports.hpp>
#include <horo/framework/geometry/manifold.hpp>

namespace horo {

/// Internal: what kernels find for a manifold's Health, and the first point that they find outside it.
struct HealthReport {
  Index clamped_points;
  double largest_radius;
  bool curvature_hit_bound;

  Index outside_points;
  Coordinates outside_coordinates;
  double outside_squared_norm, outside_c;

  HORO_HOST_DEVICE void note_gap(double gap, double c) {
    if (gap < 1) kernels::atomic_max(largest_radius, limits::scaled_radius(gap) / std::sqrt(c));
  }

  HORO_HOST_DEVICE void note_outside(Coordinates coordinates, double squared_norm, double c) {
    if (kernels::atomic_add(outside_points, 1) > 0) return;
    outside_coordinates = coordinates;
    outside_squared_norm = squared_norm;
    outside_c = c;
  }
};

/// For messages.
constexpr std::string_view title_of(Coordinates coordinates) {
  return std::array{"the Poincaré ball", "the hyperboloid", "the Klein ball",
                    "the upper half-space"}[static_cast<std::size_t>(coordinates)];
}

[[noreturn]] void refuse_outside_point(std::string_view op, Coordinates coordinates, double squared_norm,
                                       double c);

/// A report that `check_reports` adds to the manifold's health. A point outside is then refused, naming `op`.
HealthReport* open_health_report(const Manifold& manifold, Device device, std::string_view op);

}  // namespace horo
