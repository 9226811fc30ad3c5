#include <algorithm>

#include <horo/framework/core/error.hpp>
#include <horo/framework/geometry/manifold.hpp>
#include <horo/framework/ops/arithmetic.hpp>
#include <horo/framework/ops/elementwise.hpp>
#include <horo/framework/ops/products.hpp>

namespace horo {

ManifoldPtr Manifold::with_c(double c, Curvature curvature) const {
  ManifoldPtr other = make_manifold(name(), c, curvature);
  other->health_ = health_;
  return other;
}

Tensor Manifold::radius(const Tensor& x) const { return norm(to_tangent(x)); }

Tensor Manifold::matvec(const Tensor& matrix, const Tensor& x) const {
  return from_tangent(linear(to_tangent(x), matrix));
}

Tensor Manifold::midpoint(const Tensor& points, const Tensor& weights) const {
  if (points.rank() != 2 || weights.rank() < 1 || weights.width() != points.rows()) {
    throw InputError("midpoint: received points {} and weights {}, expected [n, d] and [..., n]",
                     to_string(points.shape()), to_string(weights.shape()));
  }
  // In float64 throughout, because normalising the sum loses twice the digits that other ops do.
  const Tensor wide_weights = cast(weights, DType::float64);
  const Tensor totals = sum(wide_weights, -1, Axis::keep);
  if (std::ranges::any_of(wide_weights.values<double>(), [](double weight) { return weight < 0; }) ||
      std::ranges::count(totals.values<double>(), 0.0) > 0) {
    throw InputError("midpoint: received weights that are negative or all zero, expected a positive sum");
  }
  return weighted_midpoint(this->points("midpoint", points), wide_weights / totals);
}

Tensor Manifold::hyperplane_distance(const Tensor& x, const Tensor& offsets, const Tensor& normals) const {
  return hyperplane_logits(x, offsets, normals) / norm(normals);
}

Tensor Manifold::inner(const Tensor& x, const Tensor& u, const Tensor& v) const {
  return dot(to_frame(x, u), to_frame(x, v));
}

// The map from the frame is a symmetric matrix, so it also pulls gradients back to the frame.
Tensor Manifold::frame_gradient(const Tensor& x, const Tensor& grad) const { return from_frame(x, grad); }

Tensor Manifold::riemannian_gradient(const Tensor& x, const Tensor& grad) const {
  return from_frame(x, frame_gradient(x, grad));
}

const Tensor& Manifold::points(std::string_view op, const Tensor& x) const {
  if (x.manifold() && !same_space(*x.manifold(), *this)) {
    throw InputError(
        "{}: received points of {}, expected points of {}; to_tangent, then from_tangent, maps one to the "
        "other",
        op, x.manifold()->description(), description());
  }
  return x;
}

const Tensor& Manifold::vectors(std::string_view op, const Tensor& v) {
  if (v.manifold()) {
    throw InputError(
        "{}: received points of {}, expected plain vectors; to_tangent (the log_map layer) gives them", op,
        v.manifold()->description());
  }
  return v;
}

void Manifold::require_hyperplanes(const Tensor& offsets, const Tensor& normals) {
  require_alike("hyperplane offsets and normals", offsets, vectors("hyperplane normals", normals));
}

bool same_space(const Manifold& a, const Manifold& b) {
  return &a == &b || (a.name() == b.name() && a.c() == b.c());
}

ManifoldPtr make_manifold(std::string_view name, double c, Curvature curvature) {
  if (name == "euclidean") return euclidean();
  if (name == "poincare") return poincare(c, curvature);
  if (name == "lorentz") return lorentz(c, curvature);
  throw InputError("received geometry '{}', expected euclidean, poincare or lorentz", name);
}

}  // namespace horo
