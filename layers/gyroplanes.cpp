#include <horo/framework/geometry/ball_maths.hpp>
#include <horo/framework/ops/ops.hpp>
#include <horo/layers/gyroplanes.hpp>

namespace horo {
namespace {

// For a length r, given its square: sinh(√c·r) / (√c·r), and cosh(√c·r). At c = 0 both are 1.
struct SinhRatioOf {
  static constexpr RowLayout layout{.scalars = 2};
  auto operator()(const auto& row) const {
    return std::array{ball::sinh_ratio(row.values[0] * row.values[1])};
  }
};

struct CoshOf {
  static constexpr RowLayout layout{.scalars = 2};
  auto operator()(const auto& row) const {
    return std::array{exp(ball::log_cosh(row.values[0] * row.values[1]))};
  }
};

}  // namespace

Gyroplanes::Gyroplanes(const LayerContext& context, Index planes) : Layer(context) {
  takes_points();
  gives({planes});
  normals_ = add_parameter("normals", starting_weights(planes, context));
  distances_ = add_parameter("distances", starting_bias(planes, context));
}

// On the hyperboloid, sinh of the distance from a hyperplane is linear in the point: one matrix product.
Tensor Gyroplanes::forward(const Tensor& x, const Pass& /*pass*/) {
  const Manifold& manifold = *input().manifold;
  const Tensor& c = manifold.curvature();
  const auto sinh_ratio = [&](const Tensor& squares) {
    return row_op("gyroplanes", SinhRatioOf{}, {}, {squares, c});
  };
  const auto cosh_of = [&](const Tensor& squares) {
    return row_op("gyroplanes", CoshOf{}, {}, {squares, c});
  };
  const Tensor v = manifold.to_tangent(x);
  const Tensor squared_radii = dot(v, v, Axis::keep);
  const Tensor lifted = concatenate({v * sinh_ratio(squared_radii), cosh_of(squared_radii)}, 1);
  // A normal of length zero has no direction, and gives zero.
  constexpr double least_length = 1e-15;
  const Tensor lengths = norm(normals_, Axis::keep) + least_length;
  const Tensor r = as_column(distances_);
  const Tensor planes = concatenate({normals_ * cosh_of(square(r)), -lengths * r * sinh_ratio(square(r))}, 1);
  if (manifold.is_flat()) return linear(lifted, planes);
  const Tensor units = lengths / cast(sqrt(c), x.dtype());
  return asinh(linear(lifted, planes / units)) * sum(units, 1);
}

void register_gyroplanes(Registry& registry) {
  registry.add<LayerKind>(
      "gyroplanes", "Scaled distances from hyperplanes: the logistic regression of HNN++. Points to vectors.",
      {dim_option("The number of hyperplanes; if not set, the number of classes, or else model.dim.")},
      [](const Options& options, const LayerContext& context) {
        return std::make_unique<Gyroplanes>(
            context, dim_or(options, context.classes > 0 ? context.classes : context.default_dim));
      });
}

}  // namespace horo
