#include <fmt/format.h>

#include <horo/framework/autodiff/tape.hpp>
#include <horo/framework/core/random.hpp>
#include <horo/framework/geometry/geometries.hpp>
#include <horo/framework/geometry/manifold_axioms.hpp>
#include <horo/framework/ops/arithmetic.hpp>
#include <horo/framework/ops/elementwise.hpp>
#include <horo/framework/ops/products.hpp>
#include <horo/framework/ops/shape.hpp>

namespace horo {

namespace {

// With respect to x. A learned curvature is left without a gradient.
Tensor gradient_of_squared_distance(const Manifold& manifold, const Tensor& x, const Tensor& y) {
  const Tensor leaf = x.clone().track();
  Tape tape;
  tape.backward(sum(manifold.squared_distance(leaf, y)));
  for (const Parameter& curvature : curvatures_of(manifold.shared_from_this())) curvature.value.clear_grad();
  return leaf.grad();
}

}  // namespace

Tensor random_points(const Manifold& manifold, Index count, Index dim, double radius, Random& random,
                     DType dtype) {
  const Tensor directions = Tensor::normal({count, dim}, 1, random, dtype);
  const Tensor lengths = Tensor::uniform({count, 1}, 0, radius, random, dtype);
  return manifold.from_tangent(directions * (lengths / norm(directions, Axis::keep))).detach();
}

std::vector<std::string> broken_axioms(const Manifold& manifold, const AxiomTrial& trial) {
  constexpr Index count = 100;
  const PauseTape pause;
  const Manifold& m = manifold;
  Random random(trial.seed, "manifold laws");
  const auto draw = [&] { return random_points(m, count, trial.dim, trial.radius, random, trial.dtype); };
  const Tensor x = draw();
  const Tensor y = draw();
  const Tensor z = draw();
  const Tensor origin = Tensor::zeros({1, trial.dim}, trial.dtype);
  scatter_rows(x, std::vector<Index>{0}, origin);
  scatter_rows(y, std::vector<Index>{1}, origin);
  scatter_rows(y, std::vector<Index>{2}, slice(x, 0, 2, 3));
  const Tensor u =
      m.from_frame(x, Tensor::normal(x.shape(), 0.3 * std::min(1.0, trial.radius), random, trial.dtype));
  const Tensor v =
      m.from_frame(x, Tensor::normal(x.shape(), 0.3 * std::min(1.0, trial.radius), random, trial.dtype));
  const Tensor t = Tensor::uniform({count}, 0, 1, random, trial.dtype);

  std::vector<std::string> broken;
  const auto zero = [&](std::string_view axiom, const Tensor& error) {
    if (const double worst = largest_magnitude(error); !(worst <= trial.tolerance)) {
      broken.push_back(
          fmt::format("{}: off by {:.3g}, expected at most {:g}", axiom, worst, trial.tolerance));
    }
  };
  const auto equal = [&](std::string_view axiom, const Tensor& a, const Tensor& b) {
    zero(axiom, (a - b) / std::max(1.0, largest_magnitude(b)));
  };
  const auto same_point = [&](std::string_view axiom, const Tensor& a, const Tensor& b) {
    zero(axiom, m.distance(a, b));
  };

  const Tensor d = m.distance(x, y);
  zero("a point is at distance 0 from itself", m.distance(x, x));
  equal("distance is symmetric", m.distance(y, x), d);
  zero("the triangle inequality holds", relu(d - m.distance(x, z) - m.distance(z, y)));
  equal("squared_distance is its square", m.squared_distance(x, y), square(d));
  const Tensor all_pairs = m.distance(reshape(x, {count, 1, trial.dim}), y);
  equal("pairwise_distance agrees with distance", m.pairwise_distance(x, y), all_pairs);
  equal("pairwise_squared_distance is its square", m.pairwise_squared_distance(x, y), square(all_pairs));

  same_point("from_tangent undoes to_tangent", m.from_tangent(m.to_tangent(x)), x);
  equal("to_tangent has the length of the radius", norm(m.to_tangent(x)), m.distance(origin, x));
  equal("log0 is log at the origin", m.log0(x), m.log(origin, x));
  same_point("exp0 undoes log0", m.exp0(m.log0(x)), x);
  const Tensor towards = m.log(x, y);
  same_point("exp undoes log", m.exp(x, towards), y);
  equal("log has the length of the distance", norm(m.to_frame(x, towards)), d);

  equal("transport keeps inner products", m.inner(y, m.transport(x, y, u), m.transport(x, y, v)),
        m.inner(x, u, v));
  equal("transport keeps a geodesic's direction", m.to_frame(y, m.transport(x, y, towards)),
        -m.to_frame(y, m.log(y, x)));
  equal("transport back undoes transport", m.to_frame(x, m.transport(y, x, m.transport(x, y, v))),
        m.to_frame(x, v));
  const Tensor between = m.geodesic(x, y, t);
  equal("a geodesic has constant speed", m.distance(x, between), t * d);
  equal("a geodesic is a shortest path", m.distance(between, y), (1 - t) * d);

  same_point("the origin is the identity", m.add(x, origin), x);
  const Tensor pair = slice(z, 0, 0, 2);
  same_point("the midpoint of two points is half way", m.midpoint(pair, Tensor::full({2}, 3, trial.dtype)),
             m.geodesic(slice(pair, 0, 0, 1), slice(pair, 0, 1, 2), Tensor::scalar(0.5)));
  same_point("from_ambient undoes ambient", m.from_ambient(m.ambient(x)), x);
  same_point("project leaves points where they are", m.project(x), x);
  if (m.exp(x, u).manifold().get() != &m)
    broken.emplace_back("exp gives plain vectors, expected marked points");
  equal("the gradient of a squared distance is -2·log",
        m.to_frame(x, m.riemannian_gradient(x, gradient_of_squared_distance(m, x, y))),
        -2 * m.to_frame(x, towards));

  if (m.has(Ability::gyro_operations)) {
    same_point("-x cancels x on the left", m.add(-x, m.add(x, y)), y);
    equal("adding on the left is an isometry", m.distance(m.add(z, x), m.add(z, y)), d);
    same_point("addition commutes up to gyration", m.gyration(x, y, m.add(y, x)), m.add(x, y));
    same_point("2 ⊗ x is x ⊕ x", m.scalar_mul(Tensor::scalar(2), x), m.add(x, x));
  }
  if (m.has(Ability::hyperplanes)) {
    const Tensor offset = slice(z, 0, 3, 4);
    const Tensor normal = Tensor::normal({1, trial.dim}, 1, random, trial.dtype);
    const Tensor heights = std::min(1.0, trial.radius) * as_column(t - 0.5);
    const Tensor above = m.add(offset, m.from_tangent(heights * normal / norm(normal, Axis::keep)));
    equal("hyperplane_distance is the height along the normal", m.hyperplane_distance(above, offset, normal),
          heights);
  }
  return broken;
}

}  // namespace horo
