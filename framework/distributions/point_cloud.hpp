#pragma once

#include <cmath>
#include <vector>

#include <horo/framework/distributions/mixture.hpp>

namespace horo {

/// Internal: points laid out for the fitting loops, in float64 ball coordinates and axis by axis, so that
/// SIMD runs along the points. Flat space is the ball with c = 0 and halved coordinates, as in PointTable.
///
/// A distribution's log-density is log_normaliser(β) - s·energy, with β = s - least_s().
class PointCloud {
 public:
  using Point = std::vector<double>;
  /// Points per task.
  static constexpr Index chunk = 2048;

  /// Weighted means over the points, after `centre` is moved to the origin.
  struct View {
    Point centre;
    double energy = 0;
    /// The mean of the coordinates, which is zero at the barycentre, and of their products if requested.
    Point mean;
    std::vector<double> products;
  };

  PointCloud(const Tensor& points, Family family);

  Index size() const { return gaps_.size(); }
  Index dim() const { return dim_; }
  Family family() const { return family_; }
  Point point(Index index) const;
  /// Converts centres from the manifold's stored rows to the form used here, and back.
  Point from_stored(const Tensor& centre) const;
  Tensor stored(const std::vector<Point>& centres) const;

  /// The energy of each of the points begin ... end - 1 from a centre.
  void energies(const Point& centre, Index begin, Index end, double* out) const;
  double squared_distance_of(double energy) const;
  /// `weights` has one entry for each point, and sums to `total`.
  View view(const Point& centre, const double* weights, double total, bool with_products) const;
  /// The centre after a step, and the Newton step. A step is given as half of its offset.
  Point moved(const Point& centre, Point step) const;
  Point newton_step(const View& view) const;
  /// The factor that scales the ball to radius 1; 0 in flat space.
  double inverse_radius() const { return std::sqrt(c_); }

  double least_s() const { return least_s_; }
  /// ln of the normalising constant, or its first or second derivative. The first is the mean energy.
  double log_normaliser(double beta, int derivative = 0) const;

 private:
  struct Columns;
  void recentre(const Point& centre, const Columns& points, double* energies, double* images) const;
  void complex_images(const Point& centre, double centre_gap, const Columns& points, const double* real,
                      const double* imaginary, double* images) const;

  ManifoldPtr manifold_;
  DType dtype_;
  Family family_;
  Index dim_;
  double c_;
  double least_s_;
  /// [dim, size] and [size].
  Tensor axes_;
  Tensor gaps_;
};

}  // namespace horo
