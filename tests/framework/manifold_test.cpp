#include "support/testing.hpp"

namespace horo::testing {
namespace {

TEST_CASE("the manifold axioms hold in every geometry and precision") {
  const char* name = GENERATE("euclidean", "poincare", "lorentz");
  const double c = GENERATE(0.01, 0.3, 5.0);
  const ManifoldPtr manifold = make_manifold(name, c);
  const double unit = 1 / std::sqrt(std::max(c, 1.0));
  for (const AxiomTrial& trial : {AxiomTrial{f64, 2, 2 * unit, 1e-12}, AxiomTrial{f64, 19, 1e-5, 1e-12},
                                  AxiomTrial{f64, 3, 7 * unit, 1e-8}, AxiomTrial{f32, 2, 2 * unit, 1e-4},
                                  AxiomTrial{f32, 33, 3 * unit, 1e-3}}) {
    CAPTURE(name, c, name_of(trial.dtype), trial.dim);
    for (const std::string& axiom : broken_axioms(*manifold, trial)) FAIL_CHECK(axiom);
  }
  CHECK(manifold->health().clamped_points == 0);
}

TEST_CASE("the axiom check reports errors above its tolerance") {
  CHECK(!broken_axioms(*poincare(), {.dtype = f32, .tolerance = 1e-12}).empty());
}

TEST_CASE("every geometric op has correct gradients, by c too") {
  const char* name = GENERATE("euclidean", "poincare", "lorentz");
  const double c = GENERATE(0.01, 0.3, 5.0);
  CAPTURE(name, c);
  const ManifoldPtr manifold = make_manifold(name, c);
  const Manifold& m = *manifold;
  const Tensor& k = m.curvature();
  const Tensor x = random_points(m, 3, 3, 1, test_random(), f64);
  const Tensor y = random_points(m, 3, 3, 1, test_random(), f64);
  scatter_rows(x, std::vector<Index>{0}, Tensor::zeros({1, 3}, f64));
  const Tensor v = random_tensor({3, 3}, -0.3, 0.3);
  const Tensor t = random_tensor({3}, -0.5, 1.5);
  const Tensor weights = random_tensor({2, 3}, 0.1, 1);
  CHECK_GRADIENT(m.from_tangent(v), v, k);
  CHECK_GRADIENT(m.to_tangent(x), x, k);
  CHECK_GRADIENT(m.exp0(v), v, k);
  CHECK_GRADIENT(m.log0(x), x, k);
  CHECK_GRADIENT(m.exp(x, v), x, v, k);
  CHECK_GRADIENT(m.log(x, y), x, y, k);
  CHECK_GRADIENT(m.log(y, y), y, k);
  CHECK_GRADIENT(m.transport(x, y, v), x, y, v, k);
  CHECK_GRADIENT(m.geodesic(x, y, t), x, y, t, k);
  CHECK_GRADIENT(m.distance(x, y), x, y, k);
  CHECK_GRADIENT(m.squared_distance(reshape(x, {3, 1, 3}), y), x, y, k);
  CHECK_GRADIENT(m.pairwise_distance(x, y), x, y, k);
  CHECK_GRADIENT(m.pairwise_squared_distance(x, x), x, k);
  CHECK_GRADIENT(m.add(x, y), x, y, k);
  CHECK_GRADIENT(m.add(x, slice(y, 0, 0, 1)), x, y, k);
  CHECK_GRADIENT(m.scalar_mul(t, x), t, x, k);
  CHECK_GRADIENT(m.matvec(weights, x), weights, x, k);
  CHECK_GRADIENT(m.gyration(x, y, v), x, y, v, k);
  CHECK_GRADIENT(m.midpoint(x, weights), x, weights, k);
  CHECK_GRADIENT(m.hyperplane_distance(x, y, v), x, y, v, k);
  CHECK_GRADIENT(m.inner(x, v, v), x, v, k);
  CHECK_GRADIENT(m.from_frame(x, v), x, v, k);
  if (m.is_flat()) return;
  for (const Coordinates coordinates : {Coordinates::ball, Coordinates::hyperboloid, Coordinates::klein}) {
    CHECK_GRADIENT(m.to(coordinates, x), x, k);
    CHECK_GRADIENT(m.from(coordinates, m.to(coordinates, x)), x, k);
  }
}

TEST_CASE("fused addition agrees with the textbook formula on many threaded rows") {
  const double c = 0.7;
  const ManifoldPtr ball = poincare(c);
  const Tensor x = random_points(*ball, 1500, 21, 3, test_random(), f64).track();
  const Tensor y = random_points(*ball, 1500, 21, 3, test_random(), f64).track();
  const Tensor weights = random_tensor(x.shape());
  Tape tape;
  const Tensor xy = c * sum(x * y, -1, Axis::keep);
  const Tensor xx = c * sum(x * x, -1, Axis::keep);
  const Tensor yy = c * sum(y * y, -1, Axis::keep);
  const Tensor plain = ((1 + 2 * xy + yy) * x + (1 - xx) * y) / (1 + 2 * xy + xx * yy);
  tape.backward(plain, weights);
  const Tensor plain_grad = x.grad();
  x.clear_grad();
  with_threads(3, [&] {
    Tape threaded;
    const Tensor fused = ball->add(x, y);
    threaded.backward(fused, weights);
    CHECK_CLOSE(fused, plain, 1e-14);
  });
  CHECK_CLOSE(x.grad(), plain_grad, 1e-13);
}

TEST_CASE("points of another space, and vectors outside the ball, are refused") {
  const ManifoldPtr ball = poincare(1);
  const Tensor v = vector_of({0.1, 0.2});
  CHECK_REFUSED(ball->log0(vector_of({3, 4})),
                "received a vector of norm 5, expected a point of the Poincaré ball with c = 1");
  CHECK_REFUSED(ball->distance(v, vector_of({1, 0})), "exp_map");
  CHECK_REFUSED(
      ball->add(ball->exp0(v), poincare(2)->exp0(v)),
      "received points of the Poincaré ball with c = 2, expected points of the Poincaré ball with c = 1");
  CHECK_REFUSED(lorentz()->log0(ball->exp0(v)), "expected points of the hyperboloid");
  CHECK_REFUSED(euclidean()->distance(ball->exp0(v), v), "expected points of flat space");
  CHECK_REFUSED(ball->exp0(ball->exp0(v)), "expected plain vectors");
  CHECK_REFUSED(ball->add(v, vector_of({0, 0, 0})), "received shapes [2] and [3]");
  CHECK_REFUSED(lorentz()->from_ambient(vector_of({0.5, 0, std::sqrt(1.25)})), "time comes first");
  CHECK_REFUSED(ball->midpoint(v.view({1, 2}), vector_of({-1})), "negative or all zero");
}

TEST_CASE("repeated addition stays inside the ball") {
  const ManifoldPtr ball = poincare();
  const DType dtype = GENERATE(f32, f64);
  Tensor x = Tensor::zeros({50, 40}, dtype);
  for (int i = 0; i < 40; ++i) x = ball->add(x, random_points(*ball, 50, 40, 40, test_random(), dtype));
  CHECK(largest_magnitude(norm(cast(x, f64))) < 1);
  CHECK(ball->health().clamped_points > 0);
}

TEST_CASE("the midpoint of far points keeps its digits") {
  for (const ManifoldPtr& manifold : {poincare(), lorentz()}) {
    const Tensor ends = manifold->from_tangent(Tensor({2, 2}, {20, 0, 22, 0}));
    CHECK_CLOSE(manifold->to_tangent(manifold->midpoint(ends, vector_of({1, 1}))), vector_of({21, 0}), 1e-7);
    CHECK(manifold->health().clamped_points == 0);
  }
}

}  // namespace
}  // namespace horo::testing
