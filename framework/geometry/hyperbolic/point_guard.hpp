#pragma once

#include <horo/framework/geometry/health_report.hpp>
#include <horo/framework/geometry/hyperbolic/charts.hpp>

namespace horo {

/// Guards a geometric formula: refuses inputs outside the space, and clamps results to stay inside it. `row`
/// is what the formula received, whose last value is c.
struct PointGuard {
  double smallest_gap;
  /// Results with a smaller gap may be the furthest yet.
  double gap_to_beat = 1;
  /// The CPU throws and counts at once. A kernel cannot, and has a report.
  std::string_view op = {};
  Health* health = nullptr;
  HealthReport* report = nullptr;

  /// A stored point, as ball coordinates with their gap.
  template <class Chart>
  HORO_HOST_DEVICE auto read(const auto& xx, const auto& row) const {
    const auto& c = row.values.back();
    const auto point = Chart::read(xx, c);
    if (row.fresh_rows > 0 && any(point.gap <= 0.0)) {
      for (int i = 0; i < row.fresh_rows; ++i) {
        if (value_of(point.gap)[i] <= 0) refuse(Chart::coordinates, value_of(xx)[i], value_of(c)[i]);
      }
    }
    return point;
  }

  /// The factor from a result's ball coordinates to its stored ones, given its gap.
  template <class Chart, class T>
  HORO_HOST_DEVICE T write(const T& gap, const auto& row) const {
    if (row.fresh_rows > 0 && any(gap < gap_to_beat)) {
      double least = 1;
      for (int i = 0; i < row.fresh_rows; ++i) least = value_of(gap)[i] < least ? value_of(gap)[i] : least;
      note_gap(least < smallest_gap ? smallest_gap : least, value_of(row.values.back())[0]);
    }
    const auto beyond = gap < smallest_gap;
    if (!any(beyond)) return Chart::from_ball(gap);
    count_clamps(beyond, row);
    const T shrink = select(beyond, sqrt((1 - smallest_gap) / (1.0 - gap)), 1.0);
    return shrink * Chart::from_ball(select(beyond, smallest_gap, gap));
  }

  HORO_HOST_DEVICE void count_clamps(const auto& clamped, const auto& row) const {
    Index count = 0;
    for (int i = 0; i < row.fresh_rows; ++i) count += kernels::lane_of(clamped.bits, i) != 0 ? 1 : 0;
    if (count > 0) add_clamps(count);
  }

#ifdef HORO_DEVICE_LAUNCH
  HORO_HOST_DEVICE void refuse(Coordinates coordinates, double squared_norm, double c) const {
    report->note_outside(coordinates, squared_norm, c);
  }
  HORO_HOST_DEVICE void note_gap(double gap, double c) const { report->note_gap(gap, c); }
  HORO_HOST_DEVICE void add_clamps(Index count) const { kernels::atomic_add(report->clamped_points, count); }
#else
  void refuse(Coordinates coordinates, double squared_norm, double c) const {
    refuse_outside_point(op, coordinates, squared_norm, c);
  }
  void note_gap(double gap, double c) const { health->note_gap(gap, c); }
  void add_clamps(Index count) const { health->clamped_points += count; }
#endif
};

/// The guard of one op of `manifold`, on the device of these tensors. If it has a report, `check_reports`
/// must follow the op.
PointGuard guard_for(const Manifold& manifold, std::string_view op, DType dtype,
                     std::initializer_list<Tensor> vectors, std::initializer_list<Tensor> scalars);

}  // namespace horo
