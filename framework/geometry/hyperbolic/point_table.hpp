#pragma once

#include <span>

#include <horo/framework/geometry/manifold.hpp>

namespace horo {

/// Points of flat, hyperbolic or stereographic space as ball coordinates, and back. Flat space is the ball
/// with c = 0, whose distances are twice those of its coordinates.
Tensor to_ball_form(const Manifold& manifold, const Tensor& points);
Tensor from_ball_form(const Manifold& manifold, const Tensor& ball);

/// Points laid out for the fused loops: ball coordinates in float64.
/// Each row is followed by its gap, 1 - c|p|², and padded with zeros.
class PointTable {
 public:
  /// In flat space a row is half of its point, so the points' inner product is this many times the rows'.
  static constexpr double flat_product_factor = 4;

  /// Rows are padded to a multiple of this, the widest SIMD vector of doubles.
  static constexpr Index padding = 8;

  /// Whether the points of this geometry have ball coordinates.
  static bool holds(const Manifold& manifold) {
    return manifold.has(Ability::fused_kernels) || manifold.has(Ability::stereographic_coordinates);
  }

  /// Plain vectors count as points of flat space. A number that is not finite is an error.
  explicit PointTable(const Tensor& points);

  Index size() const { return rows_.rows(); }
  Index dim() const { return dim_; }
  Index stride() const { return stride_; }
  double c() const { return c_; }
  const Manifold& manifold() const { return *manifold_; }

  double* row(Index point) const { return data_ + point * stride_; }
  std::span<double> numbers() const { return {data_, row(size())}; }
  double gap(Index point) const { return row(point)[dim_]; }
  /// Gets the ball coordinates of some points, as rows; sets those of one point, and updates its gap.
  Tensor coordinates(std::span<const Index> points) const;
  void set(Index point, const double* coordinates) const;

  /// |p - q|² of their ball coordinates.
  double squared_offset(Index a, Index b) const;
  double distance(Index a, Index b) const;
  /// The distance from the origin.
  double radius(Index point) const;
  /// √c times the length of the ball coordinates, or for c ≤ 0 the radius.
  double norm(Index point) const;

  /// Writes the rows from `first` on back into `points`, in the form that the table was built from.
  void write_to(const Tensor& points, Index first = 0) const;

 private:
  double squared_length(Index point) const;

  ManifoldPtr manifold_;
  Index dim_;
  Index stride_;
  double c_;
  Tensor rows_;
  double* data_;
};

}  // namespace horo
