#pragma once

#include <horo/experiments/report/contours.hpp>
#include <horo/framework/geometry/manifold.hpp>

namespace horo {

/// Takes a model's rows to the unit disk, or to the square around it.
class Projection {
 public:
  /// If a `centre` is given, an isometry takes it to the middle, and flat rows are fitted into the disk too.
  explicit Projection(const Tensor& rows, const Tensor& centre = {});

  std::vector<PlanePoint> operator()(const Tensor& rows) const;
  /// The inverse, for a model of two dimensions and without a centre.
  Tensor rows_at(const std::vector<PlanePoint>& points) const;

  bool is_disk() const { return is_disk_; }
  double unit() const { return is_disk_ ? 1 / std::sqrt(manifold_->c()) : half_width_; }
  const std::string& description() const { return description_; }

 private:
  bool is_curved() const { return manifold_ && !manifold_->is_flat(); }
  Tensor as_vectors(const Tensor& rows) const;

  ManifoldPtr manifold_;
  bool is_disk_;
  Tensor centre_;
  Tensor axes_;
  Tensor middle_;
  double half_width_ = 1;
  std::string description_;
};

/// x and y of each point in turn.
std::vector<double> coordinates_of(const std::vector<PlanePoint>& points);

/// A centre for points in positive curvature, whose antipode is far from them all: one of their principal
/// axes. It is undefined in any other space.
Tensor viewpoint_on_sphere(const Tensor& points);
/// Points of the unit disk, as seen from their conformal barycentre.
std::vector<PlanePoint> centred_on_barycentre(const std::vector<PlanePoint>& points);

}  // namespace horo
