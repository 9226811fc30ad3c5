#pragma once

#include <atomic>

#include <horo/framework/core/index.hpp>

namespace horo {

/// How near a manifold's results have come to its numerical limits. Any thread may report to it.
struct Health {
  /// How many times a point was pulled back from the boundary.
  std::atomic<Index> clamped_points = 0;
  /// The gap of the result furthest from the origin; see limits.hpp.
  std::atomic<double> smallest_gap = 1;
  /// Whether a learned curvature has been held at an end of its range.
  std::atomic<bool> curvature_hit_bound = false;

  void note_gap(double gap) {
    double smallest = smallest_gap.load(std::memory_order_relaxed);
    while (gap < smallest && !smallest_gap.compare_exchange_weak(smallest, gap)) {
    }
  }
};

}  // namespace horo
