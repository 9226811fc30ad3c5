#include <horo/framework/backend/cpu/symmetric_eigen.hpp>
#include <horo/framework/core/error.hpp>
#include <horo/framework/core/random.hpp>
#include <horo/framework/geometry/isometry.hpp>
#include <horo/framework/geometry/manifold_axioms.hpp>
#include <horo/framework/ops/ops.hpp>

namespace horo {

Isometry::Isometry(Tensor shift, Tensor rotation) : shift_(std::move(shift)), rotation_(std::move(rotation)) {
  manifold_of("an isometry's shift", shift_).require(Ability::gyro_operations, "isometry");
  if (shift_.manifold()->is_product())
    throw InputError(
        "isometry: received a point of a product, expected one of a factor, since a rotation would mix them");
  if (shift_.rank() != 1 || rotation_.shape() != Shape{shift_.width(), shift_.width()}) {
    throw InputError("isometry: received a shift {} and a rotation {}, expected [d] and [d, d]",
                     to_string(shift_.shape()), to_string(rotation_.shape()));
  }
  // Loose enough for float32, and for matrices that were written with six digits.
  constexpr double tolerance = 1e-4;
  const Tensor plain = rotation_.detach();
  const double error =
      largest_magnitude(linear(plain, plain) - Tensor::identity(plain.width(), plain.dtype()));
  if (!(error <= tolerance))
    throw InputError(
        "isometry: received a matrix R with R·Rᵀ off the identity by {:.3g}, expected an orthogonal one",
        error);
}

Isometry::Isometry(const Tensor& shift) : Isometry(shift, Tensor::identity(shift.width(), shift.dtype())) {}

// The eigenvectors of a symmetric Gaussian matrix, with random signs, are a uniformly distributed rotation.
Isometry Isometry::random(const Manifold& manifold, Index dim, double radius, Random& random, DType dtype) {
  const Tensor noise = Tensor::normal({dim, dim}, 1, random, DType::float64);
  const Tensor symmetric = noise + transpose(noise);
  const Tensor axes = Tensor::empty({dim, dim}, DType::float64);
  std::vector<double> values(dim);
  kernels::symmetric_eigen(symmetric.data<double>(), dim, values.data(), axes.data<double>());
  for (double& sign : values) sign = random.below(2) == 0 ? -1 : 1;
  return {reshape(random_points(manifold, 1, dim, radius, random, dtype), {dim}),
          cast(axes * Tensor({dim, 1}, values), dtype)};
}

Tensor Isometry::rotated(const Tensor& points) const {
  return linear(points, rotation_).on(points.manifold());
}

Tensor Isometry::operator()(const Tensor& points) const {
  return shift_.manifold()->add(shift_, rotated(points));
}

// a ⊕ (b ⊕ x) = (a ⊕ b) ⊕ gyr[a, b]x.
Isometry Isometry::operator*(const Isometry& inner) const {
  const Manifold& manifold = *shift_.manifold();
  const Tensor inner_shift = rotated(inner.shift_);
  const Tensor columns = transpose(matmul(rotation_, inner.rotation_));
  return {manifold.add(shift_, inner_shift), transpose(manifold.gyration(shift_, inner_shift, columns))};
}

Isometry Isometry::inverse() const {
  const Tensor back = transpose(rotation_);
  return {linear(-shift_, back).on(shift_.manifold()), back};
}

}  // namespace horo
