#include <fmt/format.h>

#include <horo/experiments/report/projection.hpp>
#include <horo/framework/analysis/principal_axes.hpp>
#include <horo/framework/distributions/fitting.hpp>
#include <horo/framework/geometry/geometries.hpp>
#include <horo/framework/ops/ops.hpp>

namespace horo {
namespace {

// In negative curvature the stereographic model is the ball.
ManifoldPtr drawn_as(const ManifoldPtr& manifold) {
  const bool is_ball = manifold && manifold->has(Ability::stereographic_coordinates) &&
                       manifold->c() >= limits::smallest_curvature;
  return is_ball ? poincare(manifold->c()) : manifold;
}

Tensor tensor_of(const std::vector<PlanePoint>& points) {
  return {{std::ssize(points), 2}, coordinates_of(points)};
}

std::vector<PlanePoint> plane_points_of(const Tensor& rows) {
  std::vector<PlanePoint> points(rows.rows());
  for (Index i = 0; i < rows.rows(); ++i) points[i] = {rows.at(2 * i), rows.at(2 * i + 1)};
  return points;
}

}  // namespace

Projection::Projection(const Tensor& rows, const Tensor& centre)
    : manifold_(drawn_as(rows.manifold())),
      is_disk_(manifold_ && manifold_->has(Ability::hyperbolic_coordinates)),
      centre_(centre.defined() ? centre.on(manifold_) : Tensor()) {
  const Tensor vectors = as_vectors(rows);
  const Index dim = vectors.width();
  const char* base = centre_.defined() ? "centre" : "origin";
  description_ = is_disk_ ? "The Poincaré disk." : "Flat space.";
  if (!is_disk_ && is_curved())
    description_ = fmt::format(
        "The tangent space at the {0} of {1}. Only distances from the {0} are exact, so points that "
        "are drawn far apart may be close.",
        base, manifold_->description());
  axes_ = Tensor::zeros({2, dim}, DType::float64);
  for (Index i = 0; i < std::min<Index>(dim, 2); ++i) axes_.set(i * dim + i, 1);
  if (dim > 2) {
    const PrincipalAxes principal = principal_axes(vectors - mean(vectors, 0), 2);
    axes_ = principal.axes;
    description_ += fmt::format(
        " The {} dimensions are projected by {}, which keeps {:.0f}% of their variance, so distances here "
        "are not the model's.",
        dim, is_curved() ? fmt::format("PCA in the tangent space at the {}", base) : "PCA",
        100 * principal.variance_kept);
  }
  if (is_disk_) return;
  const Tensor flat = linear(vectors, axes_);
  middle_ = centre_.defined() ? Tensor::zeros({2}, DType::float64) : (max(flat, 0) + min(flat, 0)) / 2;
  half_width_ = std::max(1e-300, 1.03 * largest_magnitude(centre_.defined() ? norm(flat) : flat - middle_));
}

std::vector<PlanePoint> Projection::operator()(const Tensor& rows) const {
  const Tensor flat = linear(as_vectors(rows), axes_);
  return plane_points_of(is_disk_ ? poincare()->from_tangent(flat / unit()) : (flat - middle_) / half_width_);
}

Tensor Projection::rows_at(const std::vector<PlanePoint>& points) const {
  const Tensor coordinates = tensor_of(points);
  if (is_disk_) return manifold_->from(Coordinates::ball, coordinates * unit());
  const Tensor vectors = coordinates * half_width_ + middle_;
  return manifold_ ? manifold_->from_tangent(vectors) : vectors;
}

Tensor Projection::as_vectors(const Tensor& rows) const {
  const Tensor exact = cast(rows.detach().on(nullptr), DType::float64);
  if (!is_curved()) return centre_.defined() ? exact - centre_.on(nullptr) : exact;
  return centre_.defined() ? manifold_->frame_log(centre_, exact.on(manifold_))
                           : manifold_->to_tangent(exact.on(manifold_));
}

std::vector<double> coordinates_of(const std::vector<PlanePoint>& points) {
  std::vector<double> coordinates;
  for (const PlanePoint& point : points) coordinates.insert(coordinates.end(), {point.real(), point.imag()});
  return coordinates;
}

Tensor viewpoint_on_sphere(const Tensor& points) {
  constexpr Index most_axes = 64;
  const ManifoldPtr& given = points.manifold();
  if (!given || !given->has(Ability::stereographic_coordinates) || given->c() > -limits::smallest_curvature)
    return {};
  const ManifoldPtr round = sphere(-given->c());
  const Tensor ambient = round->ambient(cast(points.detach(), DType::float64).on(round));
  const Tensor axes = principal_axes(ambient, std::min(ambient.width(), most_axes)).axes;
  const Tensor poles = concatenate({axes, -axes}, 0);
  const Tensor best = gather_rows(poles, argmax(min(linear(poles, ambient), 1)));
  return reshape(round->from_ambient(best / std::sqrt(-given->c())), {points.width()}).on(given);
}

std::vector<PlanePoint> centred_on_barycentre(const std::vector<PlanePoint>& points) {
  const Tensor in_disk = tensor_of(points).on(poincare());
  return plane_points_of(Isometry(conformal_barycentre(in_disk)).inverse()(in_disk));
}

}  // namespace horo
