#pragma once

#include <complex>
#include <vector>

#include <horo/framework/core/index.hpp>

namespace horo {

using PlanePoint = std::complex<double>;

/// Heights at the nodes of a grid on the square from -1 to 1.
class HeightGrid {
 public:
  static constexpr Index side = 241;

  /// The logarithm of the smoothed density of `draws`, by area on the page, in the disk or the square.
  static HeightGrid of_draws(const std::vector<PlanePoint>& draws, bool is_disk);
  static PlanePoint position(Index node);

  /// The height of the nearest node.
  double at(PlanePoint point) const;
  /// The contour at a level, as the two ends of each of its segments, by marching squares.
  std::vector<PlanePoint> contour(double level) const;

  /// Row by row. An unknown height is lower than any level.
  std::vector<double> heights = std::vector<double>(side * side, lowest);

 private:
  static constexpr double lowest = -1e30;
  /// -1 outside the square.
  static Index nearest_node(PlanePoint point);
};

}  // namespace horo
