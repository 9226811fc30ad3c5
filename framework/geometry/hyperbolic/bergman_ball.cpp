#include <horo/framework/core/error.hpp>
#include <horo/framework/geometry/hyperbolic/bergman_ball.hpp>
#include <horo/framework/geometry/hyperbolic/length_formulas.hpp>
#include <horo/framework/geometry/isometry.hpp>
#include <horo/framework/ops/ops.hpp>

namespace horo {
namespace {

Tensor times_i(const Tensor& z) {
  const Tensor pairs = reshape(z, z.shape().with(-1, z.width() / 2).appended(2));
  return reshape(concatenate({-slice(pairs, -1, 1, 2), slice(pairs, -1, 0, 1)}, -1), z.shape());
}

// The point z relative to a. Using w = z - a keeps near points accurate. Scalars are [..., 1].
struct ComplexPair {
  ComplexPair(const Tensor& from, const Tensor& to) : manifold(manifold_of("the Bergman ball", from)) {
    require_bergman_ball("the Bergman ball", manifold, from.width());
    c = cast(manifold.curvature(), from.dtype());
    a = manifold.to(Coordinates::ball, from);
    const Tensor z = manifold.to(Coordinates::ball, to);
    w = z - a;
    a_gap = ball::gap_of(dot(a, a, Axis::keep), c);
    real = dot(w, a, Axis::keep);
    imaginary = dot(w, times_i(a), Axis::keep);
    spread = (dot(w, w, Axis::keep) + c * (square(real) + square(imaginary)) / a_gap) /
             ball::gap_of(dot(z, z, Axis::keep), c);
  }

  const Manifold& manifold;
  Tensor c, a, w, a_gap;
  /// The two parts of the Hermitian product of w and a.
  Tensor real, imaginary;
  /// The separation divided by c.
  Tensor spread;
};

}  // namespace

void require_bergman_ball(std::string_view what, const Manifold& manifold, Index dim) {
  manifold.require(Ability::hyperbolic_coordinates, what);
  if (dim % 2 != 0)
    throw InputError("{}: received {} coordinates, expected an even number: real and imaginary parts in turn",
                     what, dim);
}

// The result goes through from_tangent, so that it is clamped at the boundary and counted like any other.
Tensor bergman_swap(const Tensor& a, const Tensor& z) {
  const ComplexPair pair(a, z);
  const Tensor real = pair.c * pair.real;
  const Tensor imaginary = pair.c * pair.imaginary;
  const Tensor root = sqrt(pair.a_gap);
  const Tensor numerator = root * pair.w + (real * pair.a + imaginary * times_i(pair.a)) / (1 + root);
  const Tensor denominator_real = pair.a_gap - real;
  const Tensor image = -(denominator_real * numerator + imaginary * times_i(numerator)) /
                       (square(denominator_real) + square(imaginary));
  return pair.manifold.from_tangent(
      image * row_op("bergman_swap", formulas::OffsetOfSpread{}, {}, {pair.spread, pair.c}));
}

Tensor bergman_distance(const Tensor& a, const Tensor& z) {
  const ComplexPair pair(a, z);
  return row_op("bergman_distance", formulas::DistanceOfSpread{}, {}, {sum(pair.spread, -1), pair.c});
}

Tensor bergman_separation(const Tensor& a, const Tensor& z) {
  const ComplexPair pair(a, z);
  return pair.c * sum(pair.spread, -1);
}

}  // namespace horo
