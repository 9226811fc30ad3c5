#include <numbers>

#include <horo/framework/geometry/directions.hpp>
#include <horo/framework/ops/ops.hpp>
#include <horo/layers/manifold/busemann.hpp>

namespace horo {
namespace {

// In the unit ball, and in float64, where the boundary of float32 loses no digits.
Tensor in_ball_of_radius_one(const Manifold& manifold, const Tensor& x) {
  return sqrt(manifold.curvature()) * manifold.to(Coordinates::ball, cast(x, DType::float64));
}

}  // namespace

Tensor busemann(const Tensor& x, const Tensor& directions) {
  const Manifold& manifold = manifold_of("busemann", x);
  if (manifold.is_flat()) return -linear(x, directions / norm(directions, Axis::keep));
  manifold.require(Ability::hyperbolic_coordinates, "busemann");
  const Tensor wide = cast(directions, DType::float64);
  const Tensor ideal = wide / norm(wide, Axis::keep);
  const Tensor p = in_ball_of_radius_one(manifold, reshape(x, {x.rows(), x.width()}));
  const Tensor squares = dot(p, p, Axis::keep);
  // Near the origin the ratio is near 1, so its difference from 1 is computed instead.
  const Tensor is_near = squares < 0.25;
  const Tensor near = log1p(where(is_near, 2 * (squares - linear(p, ideal)) / (1 - squares), 0));
  const Tensor values = where(is_near, near, log(pairwise_squares(p, ideal) / (1 - squares)));
  return reshape(cast(values / sqrt(manifold.curvature()), x.dtype()), x.shape().with(-1, ideal.rows()));
}

BusemannPrototypes::BusemannPrototypes(const LayerContext& context, Index classes, double penalty,
                                       bool learns)
    : Layer(context), penalty_(penalty) {
  if (!takes_points().is_flat()) takes_points(Ability::hyperbolic_coordinates);
  gives({classes});
  const Tensor start = cast(spread_directions(classes, input().dim, *context.random), context.dtype);
  prototypes_ = learns ? add_parameter("prototypes", start) : add_buffer("prototypes", start);
}

Tensor BusemannPrototypes::forward(const Tensor& x, const Pass& /*pass*/) {
  const Manifold& manifold = *input().manifold;
  Tensor scores = -busemann(x.manifold() ? x : x.on(input().manifold), prototypes_);
  if (manifold.is_flat() || penalty_ == 0) return scores;
  const Tensor p = in_ball_of_radius_one(manifold, x);
  return scores + cast(penalty_ * log1p(-dot(p, p, Axis::keep)) / sqrt(manifold.curvature()), x.dtype());
}

void register_busemann(Registry& registry) {
  registry.add<LayerKind>(
      "busemann", "Scores classes by prototypes on the boundary. Points to vectors of scores.",
      {dim_option("The number of prototypes; the number of classes if not set."),
       {"penalty", type::non_negative(), "1.1",
        "Under the loss busemann, points settle at 1 / penalty of the ball's radius. At 1 or less they run "
        "to the boundary."},
       {"learn", type::flag(), "false", "Whether training moves the prototypes, which start evenly spread."}},
      [](const Options& options, const LayerContext& context) {
        return std::make_unique<BusemannPrototypes>(context, dim_or(options, context.classes),
                                                    options.number("penalty"), options.flag("learn"));
      });
}

}  // namespace horo
