#include "support/testing.hpp"

namespace horo::testing {
namespace {

std::vector<Tensor> gradients_of(const std::function<Tensor()>& function, const std::vector<Tensor>& inputs) {
  for (const Tensor& input : inputs) input.track().clear_grad();
  Tape tape;
  tape.backward(sum(function()));
  std::vector<Tensor> gradients;
  gradients.reserve(inputs.size());
  for (const Tensor& input : inputs) gradients.push_back(input.grad());
  return gradients;
}

double ball_tolerance(const std::string& name, DType dtype) {
  if (name.starts_with("edge_1e-6")) return dtype == f64 ? 1e-9 : 5e-2;
  if (name.starts_with("edge_1e-3")) return dtype == f64 ? 1e-11 : 1e-3;
  return dtype == f64 ? 1e-13 : 1e-5;
}

TEST_CASE("the ball matches 50-digit values") {
  const DType dtype = GENERATE(f64, f32);
  for (const ReferenceCase& row : reference_table("ball")) {
    CAPTURE(row.cells.at("case"), row.cells.at("c"), name_of(dtype));
    const double tolerance = ball_tolerance(row.cells.at("case"), dtype);
    const ManifoldPtr ball = poincare(row.number("c"));
    const Tensor x = row.vector("x", dtype);
    const Tensor y = row.vector("y", dtype);
    const Tensor v = row.vector("v", dtype);
    const Tensor r = Tensor::scalar(row.number("r"));
    CHECK_CLOSE(ball->add(x, y), row.numbers("add"), tolerance);
    CHECK_CLOSE(ball->scalar_mul(r, x), row.numbers("scalar_mul"), tolerance);
    CHECK_CLOSE(ball->distance(x, y), row.numbers("dist"), tolerance);
    CHECK_CLOSE(ball->pairwise_distance(x.view({1, x.size()}), y.view({1, y.size()})), row.numbers("dist"),
                tolerance);
    CHECK_CLOSE(ball->exp0(v), row.numbers("exp0"), tolerance);
    CHECK_CLOSE(ball->log0(x), row.numbers("log0"), tolerance);
    CHECK_CLOSE(ball->exp(x, v), row.numbers("exp"), tolerance);
    CHECK_CLOSE(ball->log(x, y), row.numbers("log"), tolerance);
    CHECK_CLOSE(ball->gyration(x, y, v), row.numbers("gyr"), tolerance);
    CHECK_CLOSE(ball->transport(x, y, v), row.numbers("transport"), tolerance);
    CHECK_CLOSE(ball->geodesic(x, y, r), row.numbers("geodesic"), tolerance);

    const auto gradients = gradients_of([&] { return ball->distance(x, y); }, {x, y, ball->curvature()});
    CHECK_CLOSE(gradients[0], row.numbers("ddist_dx"), tolerance);
    CHECK_CLOSE(gradients[1], row.numbers("ddist_dy"), tolerance);
    if (const double want = row.number("ddist_dc"); dtype == f64) {
      CHECK(std::abs(gradients[2].item() - want) <= 1e-9 * std::max(1.0, std::abs(want)));
    }
    CHECK_CLOSE(gradients_of([&] { return ball->squared_distance(x, y); }, {x})[0], row.numbers("dsqdist_dx"),
                tolerance);
  }
}

TEST_CASE("the hyperboloid matches 50-digit values") {
  for (const ReferenceCase& row : reference_table("lorentz")) {
    const std::string& name = row.cells.at("case");
    CAPTURE(name, row.cells.at("c"));
    const ManifoldPtr hyperboloid = lorentz(row.number("c"));
    const Tensor x = row.vector("xs");
    const Tensor y = row.vector("ys");
    const Tensor v = row.vector("vs");
    const auto spatial = [&](const char* column) { return slice(row.vector(column), 0, 1, x.size() + 1); };
    CHECK_CLOSE(slice(hyperboloid->ambient(x), 0, 0, 1), row.numbers("x0"), 1e-9);
    CHECK_CLOSE(hyperboloid->distance(x, y), row.numbers("dist"), 1e-9);
    CHECK_CLOSE(hyperboloid->ambient(hyperboloid->exp(x, v)), row.numbers("exp"), 1e-9);
    CHECK_CLOSE(hyperboloid->log(x, y), spatial("log"), 1e-9);
    CHECK_CLOSE(hyperboloid->transport(x, y, v), spatial("transport"), 1e-9);
    CHECK_CLOSE(hyperboloid->to(Coordinates::ball, x), row.numbers("x_ball"), 1e-9);
    const Tensor gradient = gradients_of([&] { return hyperboloid->distance(x, y); }, {x})[0];
    CHECK_CLOSE(gradient, row.numbers("ddist_dxs"), 1e-9);
    CHECK_CLOSE(hyperboloid->riemannian_gradient(x, gradient), spatial("rgrad_dist"), 1e-9);

    const double narrow_tolerance = name == "close" || name == "far_8_radial" ? 5e-2 : 1e-6;
    CHECK_CLOSE(hyperboloid->distance(cast(x, f32), cast(y, f32)), row.numbers("dist"), narrow_tolerance);
  }
}

TEST_CASE("the Möbius product and logistic regression match 50-digit values") {
  const char* name = GENERATE("poincare", "lorentz");
  for (const ReferenceCase& row : reference_table("layers")) {
    const ManifoldPtr manifold = make_manifold(name, row.number("c"));
    const Index dim = row.vector("x").size();
    const Tensor x = manifold->from(Coordinates::ball, row.matrix("x", dim));
    const Tensor offsets = manifold->from(Coordinates::ball, row.matrix("P", dim));
    const Tensor matrix = row.matrix("M", dim);
    CHECK_CLOSE(manifold->to(Coordinates::ball, manifold->matvec(matrix, x)), row.numbers("matvec"), 1e-9);
    // The table's normals are in the ball's coordinates, where a unit vector has length 2.
    CHECK_CLOSE(manifold->hyperplane_logits(x, offsets, 2 * matrix), row.numbers("mlr"), 1e-9);
  }
}

TEST_CASE("the midpoint matches 50-digit values in all three coordinates") {
  const char* name = GENERATE("poincare", "lorentz");
  for (const ReferenceCase& row : reference_table("midpoint")) {
    const ManifoldPtr manifold = make_manifold(name, row.number("c"));
    const Tensor points =
        manifold->from(Coordinates::ball, row.matrix("points", static_cast<Index>(row.number("d"))));
    const Tensor midpoint = manifold->midpoint(points, row.vector("weights"));
    for (const auto& [coordinates, column] : {std::pair{Coordinates::ball, "midpoint"},
                                              {Coordinates::klein, "midpoint_klein"},
                                              {Coordinates::hyperboloid, "midpoint_lorentz"}}) {
      CHECK_CLOSE(manifold->to(coordinates, midpoint), row.numbers(column), 1e-9);
      CHECK_CLOSE(manifold->from(coordinates, row.vector(column)), midpoint, 1e-9);
    }
  }
}

TEST_CASE("distances near the boundary have no ceiling") {
  const ManifoldPtr ball = poincare();
  const Tensor a = vector_of({0.99999, 0});
  CHECK_CLOSE(ball->distance(a, -a), Tensor::scalar(24.41213529), 1e-9);
  CHECK_CLOSE(ball->distance(a, vector_of({0, 0.99999})), Tensor::scalar(23.71898811), 1e-9);
}

TEST_CASE("a huge vector maps strictly inside, keeps its direction, and is counted") {
  const auto [dtype, size] =
      GENERATE(std::pair{f64, 100.0}, std::pair{f64, 1e200}, std::pair{f32, 100.0}, std::pair{f32, 1e30});
  const ManifoldPtr manifold = make_manifold(GENERATE("poincare", "lorentz"));
  const Tensor v = vector_of({3 * size, 4 * size}, dtype);
  const Tensor x = manifold->exp0(v);
  CHECK(manifold->health().clamped_points == 1);
  CHECK_CLOSE(x / norm(x), vector_of({0.6, 0.8}), 1e-6);
  CHECK_CLOSE(manifold->radius(x), Tensor::scalar(dtype == f32 ? 12.206 : 31.320), 1e-3);
  const auto there_and_back = [&] {
    return manifold->log0(manifold->exp0(v)) + manifold->distance(manifold->exp0(v), -x);
  };
  CHECK(std::isfinite(largest_magnitude(gradients_of(there_and_back, {v})[0])));
}

TEST_CASE("a far float32 point of the hyperboloid is at distance 0 from itself") {
  const ManifoldPtr hyperboloid = lorentz();
  const Tensor x = hyperboloid->exp0(vector_of({6, 8}, f32));
  CHECK(hyperboloid->distance(x, x).item() == 0);
}

TEST_CASE("gradients at zero are zero for lengths and the identity for maps") {
  const ManifoldPtr manifold = make_manifold(GENERATE("euclidean", "poincare", "lorentz"));
  const Tensor zero = Tensor::zeros({1, 2}, f64);
  const Tensor x({1, 2}, {0.3, 0.4});
  CHECK(gradients_of([&] { return norm(zero); }, {zero})[0].to_vector() == std::vector<double>{0, 0});
  CHECK(gradients_of([&] { return manifold->distance(x, x); }, {x})[0].to_vector() ==
        std::vector<double>{0, 0});
  CHECK(gradients_of([&] { return manifold->pairwise_distance(x, x); }, {x})[0].to_vector() ==
        std::vector<double>{0, 0});
  CHECK(gradients_of([&] { return manifold->exp0(zero); }, {zero})[0].to_vector() ==
        std::vector<double>{1, 1});
  CHECK(gradients_of([&] { return manifold->log0(zero); }, {zero})[0].to_vector() ==
        std::vector<double>{1, 1});
}

TEST_CASE("a Möbius product that gives the origin still has its gradient") {
  const ManifoldPtr ball = poincare();
  const Tensor matrix({2, 2}, {1, -1, 2, -2});
  const Tensor x = vector_of({0.3, 0.3});
  CHECK(largest_magnitude(ball->matvec(matrix, x)) == 0);
  const auto gradients = gradients_of([&] { return ball->matvec(matrix, x); }, {matrix, x});
  CHECK_CLOSE(gradients[0], Tensor::full({2, 2}, 0.320235, f64), 1e-6);
  CHECK_CLOSE(gradients[1], vector_of({3.202350, -3.202350}), 1e-6);
}

TEST_CASE("the curvature is -c in every model") {
  const Tensor p = vector_of({0.25, 0});
  const Tensor ambient = poincare(4)->to(Coordinates::hyperboloid, p);
  CHECK_CLOSE(ambient, vector_of({5.0 / 6, 2.0 / 3, 0}), 1e-15);
  CHECK_CLOSE(poincare(4)->radius(p), Tensor::scalar(0.54930614), 1e-8);
  CHECK_CLOSE(lorentz(4)->radius(lorentz(4)->from_ambient(ambient)), Tensor::scalar(0.54930614), 1e-8);
  CHECK_REFUSED(poincare(-1), "the curvature is -c");
  CHECK_REFUSED(lorentz(0), "flat space is the geometry 'euclidean'");
}

}  // namespace
}  // namespace horo::testing
