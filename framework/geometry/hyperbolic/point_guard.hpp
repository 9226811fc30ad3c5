#pragma once

#include <horo/framework/geometry/health.hpp>
#include <horo/framework/geometry/hyperbolic/charts.hpp>

namespace horo {

[[noreturn]] void refuse_outside_point(std::string_view op, std::string_view space, double squared_norm,
                                       double c);

inline namespace HORO_SIMD_NAMESPACE {

/// Guards a geometric formula: refuses inputs outside the space, and clamps results to stay inside it.
struct PointGuard {
  std::string_view op;
  Health* health;
  double smallest_gap;
  double curvature;
  double gap_to_beat;

  /// A stored point, as ball coordinates with their gap.
  template <class Chart, class T>
  auto read(const T& xx, const T& c, int fresh_rows) const {
    const auto point = Chart::read(xx, c);
    if (fresh_rows > 0 && any(point.gap <= 0.0)) {
      for (int i = 0; i < fresh_rows; ++i) {
        if (value_of(point.gap)[i] <= 0)
          refuse_outside_point(op, Chart::title, value_of(xx)[i], value_of(c)[i]);
      }
    }
    return point;
  }

  /// The factor from a result's ball coordinates to its stored ones, given its gap.
  template <class Chart, class T>
  T write(const T& gap, int fresh_rows) const {
    if (fresh_rows > 0 && any(gap < gap_to_beat)) {
      double least = 1;
      for (int i = 0; i < fresh_rows; ++i) least = std::min(least, value_of(gap)[i]);
      health->note_gap(std::max(least, smallest_gap), curvature);
    }
    const LaneMask beyond = gap < smallest_gap;
    if (!any(beyond)) return Chart::from_ball(gap);
    count_clamps(beyond, fresh_rows);
    const T shrink = select(beyond, sqrt((1 - smallest_gap) / (1.0 - gap)), 1.0);
    return shrink * Chart::from_ball(select(beyond, smallest_gap, gap));
  }

  void count_clamps(const LaneMask& clamped, int fresh_rows) const {
    Index count = 0;
    for (int i = 0; i < fresh_rows; ++i) count += clamped.bits[i] != 0 ? 1 : 0;
    if (count > 0) health->clamped_points += count;
  }
};

}  // namespace HORO_SIMD_NAMESPACE
}  // namespace horo
