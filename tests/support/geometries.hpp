#pragma once

#include <numbers>

#include "support/testing.hpp"

// Geometries that define the base of Manifold and little else, as a user's would.

namespace horo::testing {

/// The hyperboloid with only its base ops, so that the generic ops can be compared with the closed forms.
class BareHyperboloid : public Manifold {
 public:
  explicit BareHyperboloid(const std::vector<Ability>& abilities = {}) : Manifold(abilities) {}

  std::string_view name() const override { return "bare"; }
  std::string description() const override { return "the bare hyperboloid"; }
  Tensor exp(const Tensor& x, const Tensor& v) const override { return marked(full->exp(plain(x), v)); }
  Tensor log(const Tensor& x, const Tensor& y) const override { return full->log(plain(x), plain(y)); }
  Tensor distance(const Tensor& x, const Tensor& y) const override {
    return full->distance(plain(x), plain(y));
  }
  Tensor transport(const Tensor& x, const Tensor& y, const Tensor& v) const override {
    return full->transport(plain(x), plain(y), v);
  }
  Tensor riemannian_gradient(const Tensor& x, const Tensor& grad) const override {
    return full->riemannian_gradient(plain(x), grad);
  }

  const ManifoldPtr full = lorentz(0.7);

 private:
  static Tensor plain(const Tensor& x) { return x.on(nullptr); }
};

/// The sphere of radius 2, in stereographic coordinates whose metric is the identity at the origin.
class Sphere : public Manifold {
 public:
  Sphere() : Manifold({Ability::constant_curvature, Ability::distributions}, -0.25) {}

  std::string_view name() const override { return "bare_sphere"; }
  std::string description() const override { return "the sphere of radius 2"; }
  double max_radius(DType /*dtype*/) const override { return 2 * std::numbers::pi; }

  Tensor exp(const Tensor& x, const Tensor& v) const override {
    const Tensor u = stretch(x) * v;
    const Tensor quarter = length(u) / 4;
    return marked(sum_of(x, u * (sin(quarter) / (quarter * cos(quarter)))));
  }
  Tensor log(const Tensor& x, const Tensor& y) const override {
    const Tensor w = sum_of(-x, y);
    const Tensor quarter = length(w) / 4;
    return w * (arctangent(quarter) / (quarter * stretch(x)));
  }
  Tensor distance(const Tensor& x, const Tensor& y) const override {
    return 4 * arctangent(norm(sum_of(-x, y)) / 4);
  }
  // By the gyration gyr[y, -x]v = -(y ⊕ -x) ⊕ (y ⊕ (-x ⊕ v)).
  Tensor transport(const Tensor& x, const Tensor& y, const Tensor& v) const override {
    return sum_of(-sum_of(y, -x), sum_of(y, sum_of(-x, v))) * (stretch(x) / stretch(y));
  }
  Tensor riemannian_gradient(const Tensor& x, const Tensor& grad) const override {
    return grad / square(stretch(x));
  }
  Tensor log_expansion(const Tensor& v) const override {
    const Tensor angle = sum(length(v), -1) / 2;
    return static_cast<double>(v.width() - 1) * horo::log(abs(sin(angle)) / angle);
  }

 private:
  static constexpr double k = 1.0 / 16;
  static Tensor length(const Tensor& v) { return norm(v, Axis::keep) + 1e-12; }
  static Tensor stretch(const Tensor& x) { return 1 / (1 + k * dot(x, x, Axis::keep)); }
  static Tensor sum_of(const Tensor& x, const Tensor& y) {
    const Tensor xx = k * dot(x, x, Axis::keep);
    const Tensor yy = k * dot(y, y, Axis::keep);
    const Tensor xy = k * dot(x, y, Axis::keep);
    return ((1 - 2 * xy - yy) * x + (1 + xx) * y) / (1 - 2 * xy + xx * yy);
  }
  static Tensor arctangent(const Tensor& x) {
    return record(map_elements([](auto value) { return std::atan(value); }, x), {x},
                  [x](const Tensor& grad) { x.add_grad(grad / (1 + square(x))); });
  }
};

/// The first two coordinates on the sphere, and the rest on the bare hyperboloid.
class Product : public Manifold {
 public:
  std::string_view name() const override { return "bare_product"; }
  std::string description() const override { return "a sphere times a hyperboloid"; }
  double max_radius(DType dtype) const override { return first_->max_radius(dtype); }

  Tensor exp(const Tensor& x, const Tensor& v) const override { return marked(joined(&Manifold::exp, x, v)); }
  Tensor log(const Tensor& x, const Tensor& y) const override { return joined(&Manifold::log, x, y); }
  Tensor distance(const Tensor& x, const Tensor& y) const override { return norm(to_frame(x, log(x, y))); }
  Tensor transport(const Tensor& x, const Tensor& y, const Tensor& v) const override {
    return joined(&Manifold::transport, x, y, v);
  }
  Tensor riemannian_gradient(const Tensor& x, const Tensor& grad) const override {
    return joined(&Manifold::riemannian_gradient, x, grad);
  }

 private:
  template <class Op, class... Rows>
  Tensor joined(Op op, const Rows&... rows) const {
    return concatenate({(*first_.*op)(slice(rows, -1, 0, 2).on(nullptr)...).on(nullptr),
                        (*second_.*op)(slice(rows, -1, 2, rows.width()).on(nullptr)...).on(nullptr)},
                       -1);
  }

  ManifoldPtr first_ = std::make_shared<Sphere>();
  ManifoldPtr second_ = std::make_shared<BareHyperboloid>();
};

/// The standard registry, with "bare", "bare_sphere" and "bare_product".
inline Registry with_plain_geometries() {
  Registry extended = standard_registry();
  extended.add<GeometryKind>("bare", "", {},
                             [](const Options&) { return std::make_shared<BareHyperboloid>(); });
  extended.add<GeometryKind>("bare_sphere", "", {},
                             [](const Options&) { return std::make_shared<Sphere>(); });
  extended.add<GeometryKind>("bare_product", "", {},
                             [](const Options&) { return std::make_shared<Product>(); });
  return extended;
}

}  // namespace horo::testing
