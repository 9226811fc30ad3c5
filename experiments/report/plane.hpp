#pragma once

#include <complex>

#include <horo/experiments/report/colours.hpp>
#include <horo/experiments/report/contours.hpp>
#include <horo/models/picture.hpp>

namespace horo {

/// A scatter in two dimensions, ready for both the SVG image and the page's viewer.
struct Plane {
  explicit Plane(const Scatter& scatter);

  /// True for the unit disk; false for a part of the flat plane, scaled to fit the square from -1 to 1.
  bool is_disk;
  /// The factor from a distance in the unit disk or the square to one in the model's space.
  double unit = 1;
  std::vector<PlanePoint> points;
  std::vector<std::string> names;
  Colouring colouring;
  std::vector<Edge> edges;
  /// For each point or none: the radius of its circle, as a distance in the unit disk or the square.
  std::vector<double> radii;
  /// The two ends of each segment of the contours.
  std::vector<PlanePoint> contours;
  /// Whether to draw the names. If so, the points are sorted with the most prominent first.
  bool writes_names;
  /// How it was projected, and what was left out.
  std::string caption;

  /// What viewer.js reads.
  Markup json() const;
};

}  // namespace horo
