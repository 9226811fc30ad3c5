#pragma once

#include <complex>

#include <horo/experiments/report/colours.hpp>
#include <horo/experiments/report/contours.hpp>
#include <horo/experiments/report/scatter_columns.hpp>
#include <horo/models/picture.hpp>

namespace horo {

/// A scatter in two dimensions, ready for both the SVG image and the page's viewer.
struct Plane {
  /// A `centre` is moved to the middle by an isometry.
  explicit Plane(const Scatter& scatter, const Root* centre = nullptr);

  /// True for the unit disk; false for a part of the flat plane, scaled to fit the square from -1 to 1.
  bool is_disk;
  /// The factor from a distance in the unit disk or the square to one in the model's space.
  double unit = 1;
  /// For maps. Distances from the middle of the disk are multiplied by `radial_factor`, and the picture is
  /// then enlarged by `zoom`. Circles are drawn at the multiples of `ring_step`, in the model's unit.
  double radial_factor = 1;
  double zoom = 1;
  double ring_step = 0;
  /// The scatter's rows that are drawn, and their points.
  std::vector<Index> rows;
  std::vector<PlanePoint> points;
  std::vector<std::string> names;
  Colouring colouring;
  std::vector<Colouring> other_colourings;
  std::vector<Edge> edges;
  /// For each point or none: the radius of its circle, as a distance in the unit disk or the square.
  std::vector<double> radii;
  /// The two ends of each segment of the contours.
  std::vector<PlanePoint> contours;
  /// Whether to draw the names. If so, the points are sorted with the most prominent first.
  bool writes_names;
  /// How it was projected, and what was left out.
  std::string caption;

  /// Where a point is drawn.
  PlanePoint seen(PlanePoint point) const;
  /// The distance from the middle that each circle of a map stands for, and the radius that it is drawn with.
  std::vector<std::pair<double, double>> rings() const;
  /// As many of the attributes as a page has room for.
  void add_colourings(const Attributes& attributes);
  /// What the viewer reads.
  Markup json() const;

 private:
  void place_points(const Scatter& scatter, const Root* centre);
};

}  // namespace horo
