#pragma once

#include <atomic>

#include <horo/framework/core/index.hpp>
#include <horo/framework/geometry/limits.hpp>

namespace horo {

/// How near a manifold's results have come to its numerical limits. Any thread may report to it.
struct Health {
  /// How many times a point was clamped at the boundary.
  std::atomic<Index> clamped_points = 0;
  /// The greatest distance of a result from the origin, under the curvature in force when it was computed.
  std::atomic<double> largest_radius = 0;
  /// Whether a learned curvature has been clamped to an end of its range.
  std::atomic<bool> curvature_hit_bound = false;

  void note_radius(double radius) {
    double largest = largest_radius.load(std::memory_order_relaxed);
    while (radius > largest && !largest_radius.compare_exchange_weak(largest, radius)) {
    }
  }
  /// The same for a point's gap; see limits.hpp. A gap of 1 (the origin, or any point of
  /// flat space) is ignored.
  void note_gap(double gap, double c) {
    if (gap < 1) note_radius(limits::scaled_radius(gap) / std::sqrt(c));
  }
  /// The gap that a result must fall below to be the furthest yet.
  double gap_to_beat(double c) const {
    return limits::gap_at(std::sqrt(c) * largest_radius.load(std::memory_order_relaxed));
  }
};

}  // namespace horo
