#pragma once

#include <span>

// Internal: the sums over all pairs in NeighbourLoss::fused.

namespace horo {

/// Ball coordinates and the gap, as in a PointTable.
struct DiskPoint {
  float x;
  float y;
  float gap;
};

/// To a point, or to one in each lane of T, from another. Their kernel, 1 / (1 + s), is gaps / denominator.
template <class T>
struct Offset {
  Offset(const T& to_x, const T& to_y, const T& to_gap, const DiskPoint& from)
      : x(to_x - from.x),
        y(to_y - from.y),
        square(x * x + y * y),
        gaps(to_gap * from.gap),
        denominator(gaps + 4 * square) {}

  T x, y, square, gaps, denominator;
};

/// A weighted sum of offsets.
template <class T>
struct Force {
  void add(const Offset<T>& offset, const T& weight) {
    x += weight * offset.x;
    y += weight * offset.y;
    square += weight * offset.square;
  }

  T x{};
  T y{};
  T square{};
};

/// Gives each point the sum of its offsets from all others, weighted by kernel / denominator, and returns the
/// sum of the kernels of all ordered pairs. The result does not depend on the number of threads.
double repel(std::span<const DiskPoint> points, float theta, std::span<Force<float>> pushes);

}  // namespace horo
