#include <horo/framework/core/error.hpp>
#include <horo/framework/geometry/health_report.hpp>

namespace horo {

void refuse_outside_point(std::string_view op, Coordinates coordinates, double squared_norm, double c) {
  const std::string_view space = title_of(coordinates);
  if (std::isinf(squared_norm)) {
    throw InputError("{}: a point is too far out on {} for this precision: its squared norm overflows", op,
                     space);
  }
  throw InputError(
      "{}: received a vector of norm {:g}, expected a point of {} with c = {:g}, whose norm is below {:g}; "
      "from_tangent (the exp_map layer) turns plain vectors into points",
      op, std::sqrt(squared_norm), space, c, 1 / std::sqrt(c));
}

HealthReport* open_health_report(const Manifold& manifold, Device device, std::string_view op) {
  const auto read = [kept = manifold.shared_from_this(), name = std::string(op)](const HealthReport& report) {
    Health& health = kept->health();
    health.clamped_points += report.clamped_points;
    health.note_radius(report.largest_radius);
    if (report.curvature_hit_bound) health.curvature_hit_bound = true;
    if (report.outside_points > 0)
      refuse_outside_point(name, report.outside_coordinates, report.outside_squared_norm, report.outside_c);
  };
  return kernels::open_report<HealthReport>(device, &manifold.health(), read);
}

}  // namespace horo
