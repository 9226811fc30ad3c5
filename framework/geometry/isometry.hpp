#pragma once

#include <horo/framework/geometry/manifold.hpp>

namespace horo {

/// A map that keeps distances: x ↦ shift ⊕ (rotation · x). Every isometry of flat or hyperbolic space has
/// this form, and all of it is differentiable.
///
///     const Isometry centring = Isometry(point).inverse();
///     Tensor centred = centring(points);
class Isometry {
 public:
  /// `shift` is one point, [d], and `rotation` an orthogonal matrix, [d, d], which may reflect.
  Isometry(Tensor shift, Tensor rotation);
  /// The translation that takes the origin to `shift`.
  explicit Isometry(const Tensor& shift);
  /// With a uniform rotation, and a shift of up to `radius`.
  static Isometry random(const Manifold& manifold, Index dim, double radius, Random& random, DType dtype);

  Tensor operator()(const Tensor& points) const;
  /// First `inner`, and then this.
  Isometry operator*(const Isometry& inner) const;
  Isometry inverse() const;

  const Tensor& shift() const { return shift_; }
  const Tensor& rotation() const { return rotation_; }

 private:
  Tensor rotated(const Tensor& points) const;

  Tensor shift_;
  Tensor rotation_;
};

}  // namespace horo
