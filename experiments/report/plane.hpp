#pragma once

#include <complex>

#include <horo/experiments/report/colours.hpp>
#include <horo/experiments/report/contours.hpp>
#include <horo/models/picture.hpp>

namespace horo {

/// A scatter in two dimensions, ready for both the SVG image and the page's viewer.
struct Plane {
  explicit Plane(const Scatter& scatter);

  /// The unit disk, or else a part of the flat plane that is scaled to fit the square from -1 to 1.
  bool is_disk;
  /// What turns a distance in the unit disk or the square into one in the model's space.
  double unit = 1;
  std::vector<PlanePoint> points;
  std::vector<std::string> names;
  Colouring colouring;
  std::vector<Edge> edges;
  /// For each point or none: the radius of its circle, as a distance in the unit disk or the square.
  std::vector<double> radii;
  /// The two ends of each short piece of the contours.
  std::vector<PlanePoint> contours;
  /// If so, the points come most prominent first.
  bool writes_names;
  /// How it was projected, and what was left out.
  std::string caption;

  /// What viewer.js reads.
  Markup json() const;
};

}  // namespace horo
