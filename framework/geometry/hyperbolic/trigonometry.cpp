#include <horo/framework/geometry/hyperbolic/ball_maths.hpp>
#include <horo/framework/geometry/hyperbolic/trigonometry.hpp>
#include <horo/framework/ops/row_op.hpp>

namespace horo {

namespace {

template <bool IsSine>
struct CurvedFunction {
  static constexpr RowLayout layout{.dots = {}, .scalars = 2, .terms = {}};

  auto operator()(const auto& row) const {
    constexpr double longest = limits::longest_stored_angle;
    const auto& [given, c] = row.values;
    const auto given_square = c * given * given;
    const auto length = given * select(given_square > longest * longest, longest / sqrt(given_square), 1.0);
    const auto sine = length * ball::sinh_ratio(c * length * length);
    return std::array{IsSine ? sine : sqrt(1.0 + c * sine * sine)};
  }
};

}  // namespace

Tensor curved_sinh(const Tensor& lengths, const Manifold& manifold) {
  manifold.require(Ability::lorentz_coordinates, "curved_sinh");
  if (manifold.is_flat()) return lengths;
  return row_op("curved_sinh", CurvedFunction<true>{}, {}, {lengths, manifold.curvature()});
}

Tensor curved_cosh(const Tensor& lengths, const Manifold& manifold) {
  manifold.require(Ability::lorentz_coordinates, "curved_cosh");
  return row_op("curved_cosh", CurvedFunction<false>{}, {}, {lengths, manifold.curvature()});
}

}  // namespace horo
