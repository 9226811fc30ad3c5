#pragma once

#include <complex>

#include <horo/experiments/report/colours.hpp>
#include <horo/models/picture.hpp>

namespace horo {

using PlanePoint = std::complex<double>;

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
  /// If so, the points come most prominent first.
  bool writes_names;
  /// How it was projected, and what was left out.
  std::string caption;

  /// What viewer.js reads.
  Markup json() const;
};

}  // namespace horo
