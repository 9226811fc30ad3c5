// The generic ops of Manifold, which are built on a geometry's base ops.
#include <functional>
#include <utility>

#include <horo/framework/autodiff/tape.hpp>
#include <horo/framework/core/error.hpp>
#include <horo/framework/geometry/manifold.hpp>
#include <horo/framework/ops/ops.hpp>

namespace horo {
namespace {

// The means of a batch.
Tensor one_by_one(const Tensor& points, const Tensor& weights,
                  const std::function<Tensor(const Tensor&, const Tensor&)>& mean) {
  if (points.rank() == 2) return mean(points, weights);
  std::vector<Tensor> members = unstack(points);
  const std::vector<Tensor> their_weights = unstack(weights);
  for (std::size_t i = 0; i < members.size(); ++i)
    members[i] = one_by_one(members[i], their_weights[i], mean);
  return stack(members);
}

}  // namespace

Tensor Manifold::origin_for(const Tensor& like) const {
  return marked(Tensor::zeros({like.width()}, like.dtype()));
}

// Hyperbolic ops clamp their results at the boundary, so adding the origin projects.
Tensor Manifold::project(const Tensor& x) const {
  return has(Ability::hyperbolic_coordinates) || has(Ability::stereographic_coordinates)
             ? add(origin_for(x), x)
             : marked(x);
}

Tensor Manifold::from_tangent(const Tensor& v) const { return exp0(v); }
Tensor Manifold::to_tangent(const Tensor& x) const { return log0(x); }
Tensor Manifold::exp0(const Tensor& v) const { return marked(exp(origin_for(v), vectors("exp0", v))); }
Tensor Manifold::log0(const Tensor& x) const { return log(origin_for(x), points("log0", x)).on(nullptr); }

Tensor Manifold::geodesic(const Tensor& x, const Tensor& y, const Tensor& t) const {
  return marked(exp(x, as_column(cast(t, x.dtype())) * log(x, y)));
}

Tensor Manifold::squared_distance(const Tensor& x, const Tensor& y) const { return square(distance(x, y)); }

Tensor Manifold::pairwise_distance(const Tensor& x, const Tensor& y) const {
  return distance(reshape(x, {x.rows(), 1, x.width()}), y);
}

Tensor Manifold::pairwise_squared_distance(const Tensor& x, const Tensor& y) const {
  return squared_distance(reshape(x, {x.rows(), 1, x.width()}), y);
}

Tensor Manifold::batched_distance(const Tensor& x, const Tensor& y) const {
  return distance(expand_dims(x, -2), expand_dims(y, -3));
}

Tensor Manifold::add(const Tensor& x, const Tensor& y) const {
  return marked(exp(points("add", x), from_frame(x, to_tangent(y))));
}

Tensor Manifold::add_to_tangent(const Tensor& v, const Tensor& y) const {
  return to_tangent(add(from_tangent(v), y));
}

Tensor Manifold::scalar_mul(const Tensor& r, const Tensor& x) const {
  return from_tangent(as_column(cast(r, x.dtype())) * to_tangent(x));
}

Tensor Manifold::to_frame(const Tensor& x, const Tensor& v) const {
  return transport(points("to_frame", x), origin_for(x), vectors("to_frame", v));
}

Tensor Manifold::from_frame(const Tensor& x, const Tensor& u) const {
  return transport(origin_for(x), points("from_frame", x), vectors("from_frame", u));
}

Tensor Manifold::ambient(const Tensor& x) const { return points("ambient", x).on(nullptr); }
Tensor Manifold::from_ambient(const Tensor& values) const { return marked(values); }

Tensor Manifold::weighted_midpoints(const Tensor& points, const Tensor& weights) const {
  return one_by_one(points, weights, std::bind_front(&Manifold::weighted_midpoint, this));
}

Tensor Manifold::weighted_midpoint(const Tensor& points, const Tensor& weights) const {
  return karcher_mean(points, weights);
}

// Karcher's iteration, from the heaviest point. Gradients flow through its steps. In negative curvature a
// full step overshoots distant points, so a centre's step size is halved whenever its next step points back.
Tensor Manifold::karcher_mean(const Tensor& points, const Tensor& weights) const {
  if (points.rank() > 2) return one_by_one(points, weights, std::bind_front(&Manifold::karcher_mean, this));
  constexpr int most_steps = 1000;
  constexpr double shortest_move = 1e-12;
  constexpr double tolerance = 1e-6;
  const Tensor wide = cast(points, DType::float64);
  const Shape shape = weights.shape().with(-1, points.width());
  const auto mean_log = [&](const Tensor& from) {
    return sum(as_column(weights) * log(from, wide), -2, Axis::keep);
  };
  Tensor centre = reshape(gather_rows(wide, argmax(weights)), shape.with(-1, 1).appended(points.width()));
  Tensor step = mean_log(centre);
  Tensor rates = Tensor::full(centre.shape().with(-1, 1), 1, DType::float64);
  double residual = 0;
  for (int count = 0; count < most_steps; ++count) {
    const Tensor from = std::exchange(centre, exp(centre, rates * step));
    const Tensor taken = std::exchange(step, mean_log(centre));
    const PauseTape pause;
    const Tensor before = to_frame(centre, transport(from, centre, taken));
    const Tensor after = to_frame(centre, step);
    residual = largest_magnitude(after);
    if (!(largest_magnitude(rates * before) > shortest_move)) break;
    rates = map_elements([](auto rate, auto overshoot) { return overshoot > 0 ? rate / 2 : rate; }, rates,
                         -dot(2 * after + before, before, Axis::keep));
  }
  if (!(residual <= tolerance)) {
    throw NumericalError(
        "midpoint: received points in {} whose Fréchet mean was not found; the gradient "
        "remained {:.3g}, expected at most {:g}",
        description(), residual, tolerance);
  }
  return marked(cast(reshape(centre, shape), points.dtype()));
}

}  // namespace horo
