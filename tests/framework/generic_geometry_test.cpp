#include <horo/framework/analysis/distance_scan.hpp>
#include <horo/models/dlme/dlme_loss.hpp>

#include "support/geometries.hpp"

namespace horo::testing {
namespace {

TEST_CASE("geometries with the base alone keep the axioms") {
  const ManifoldPtr manifold =
      GENERATE(ManifoldPtr(std::make_shared<BareHyperboloid>()), ManifoldPtr(std::make_shared<Sphere>()),
               ManifoldPtr(std::make_shared<Product>()));
  const std::vector<std::string> broken = broken_axioms(*manifold, {.dim = 4});
  INFO(listed(broken));
  CHECK(broken.empty());
}

TEST_CASE("the axioms catch a wrong Riemannian gradient, and a missing one is refused") {
  struct Wrong : Sphere {
    Tensor riemannian_gradient(const Tensor& /*x*/, const Tensor& grad) const override { return grad; }
  };
  struct Missing : Sphere {
    Tensor riemannian_gradient(const Tensor& x, const Tensor& grad) const override {
      // NOLINTNEXTLINE(bugprone-parent-virtual-call): as if it were not defined
      return Manifold::riemannian_gradient(x, grad);
    }
  };
  CHECK_HAS(listed(broken_axioms(*std::make_shared<Wrong>(), {})), "the gradient of a squared distance");
  CHECK_HAS(error_of<Error>([] { broken_axioms(*std::make_shared<Missing>(), {}); }),
            "does not define riemannian_gradient");
}

TEST_CASE("the generic ops are the closed forms of hyperbolic space, and have gradients") {
  const auto bare = std::make_shared<BareHyperboloid>();
  const Manifold& full = *bare->full;
  const Tensor x = random_tensor({5, 3});
  const Tensor y = random_tensor({5, 3});
  const Tensor v = random_tensor({5, 3});
  const Tensor t = random_tensor({5});
  const auto check = [&](const std::function<Tensor(const Manifold&)>& op) {
    CHECK_CLOSE(op(*bare), op(full), 1e-12);
    CHECK_GRADIENT(op(*bare), x, y, v, t);
  };
  check([&](const Manifold& m) { return m.from_tangent(v); });
  check([&](const Manifold& m) { return m.to_tangent(x); });
  check([&](const Manifold& m) { return m.geodesic(x, y, t); });
  check([&](const Manifold& m) { return m.squared_distance(x, y); });
  check([&](const Manifold& m) { return m.pairwise_distance(x, y); });
  check([&](const Manifold& m) { return m.pairwise_squared_distance(x, y); });
  check([&](const Manifold& m) { return m.add(x, y); });
  check([&](const Manifold& m) { return m.add_to_tangent(v, y); });
  check([&](const Manifold& m) { return m.scalar_mul(t, x); });
  check([&](const Manifold& m) { return m.to_frame(x, v); });
  check([&](const Manifold& m) { return m.from_frame(x, v); });
  check([&](const Manifold& m) { return m.frame_exp(x, v); });
  check([&](const Manifold& m) { return m.frame_log(x, y); });
  check([&](const Manifold& m) { return m.frame_transport(x, y, v); });
  check([&](const Manifold& m) { return m.frame_gradient(x, v); });
}

TEST_CASE("the generic midpoint is the Fréchet mean") {
  const ManifoldPtr sphere = std::make_shared<Sphere>();
  const Tensor points = random_tensor({6, 3}).on(sphere);
  const Tensor weights = random_tensor({2, 6}, 0.1, 1);
  const Tensor means = sphere->midpoint(points, weights);
  REQUIRE(means.shape() == Shape{2, 3});
  CHECK(largest_magnitude(sum(as_column(weights) * sphere->log(reshape(means, {2, 1, 3}), points), 1)) <
        1e-10);
  CHECK_GRADIENT(sphere->midpoint(points, weights), points, weights);
}

TEST_CASE(
    "the generic midpoint converges for distant points in negative curvature, or says that it has not") {
  const ManifoldPtr bare = std::make_shared<BareHyperboloid>();
  Random random(0, "test");
  const Tensor points = random_points(*bare, 8, 3, 9, random, DType::float64);
  const Tensor weights = random_tensor({4, 8}, 0.1, 1);
  const Tensor means = reshape(bare->midpoint(points, weights), {4, 1, 3});
  CHECK(largest_magnitude(
            bare->to_frame(means, sum(as_column(weights) * bare->log(means, points), 1, Axis::keep))) < 1e-9);
  const Tensor tangents = bare->to_tangent(points) / 2;
  CHECK_GRADIENT(bare->midpoint(bare->from_tangent(tangents), weights), tangents, weights);

  struct Drifting : Sphere {
    Tensor log(const Tensor& x, const Tensor& y) const override { return 0 * Sphere::log(x, y) + 1e-3; }
  };
  CHECK_HAS(error_of<NumericalError>([] {
              const ManifoldPtr wrong = std::make_shared<Drifting>();
              wrong->midpoint(random_tensor({2, 3}), Tensor::full({2}, 1, DType::float64));
            }),
            "Fréchet mean was not found");
}

TEST_CASE("optimizers use a geometry's own Riemannian gradient, whatever its abilities") {
  struct Doubled : BareHyperboloid {
    Doubled() : BareHyperboloid({Ability::fused_kernels}) {}
    Tensor riemannian_gradient(const Tensor& x, const Tensor& grad) const override {
      return 2 * BareHyperboloid::riemannian_gradient(x, grad);
    }
  };
  const Tensor x = random_tensor({4, 3});
  const Tensor grad = random_tensor({4, 3});
  CHECK_CLOSE(std::make_shared<Doubled>()->frame_gradient(x, grad), 2 * lorentz(0.7)->frame_gradient(x, grad),
              1e-12);
}

TEST_CASE("optimizers, neighbours and DLME's loss give the same on the general path as on the fused one") {
  const auto bare = std::make_shared<BareHyperboloid>();
  const Tensor start = random_tensor({300, 3});
  const Tensor structure = random_tensor({20, 4});
  const auto results_on = [&](const ManifoldPtr& manifold) {
    const Tensor points = start.clone().on(manifold).track();
    Adam adam({{"points", points}}, {.lr = 0.1, .weight_decay = 0.1});
    Tensor loss;
    for (int step = 0; step < 3; ++step) {
      Tape tape;
      loss = DlmeLoss()(structure, slice(points, 0, 0, 20), Tensor::scalar(1.5));
      tape.backward(loss);
      adam.step();
    }
    const PointSet set(points);
    return std::tuple(
        points, loss, nearest_points(set, set, all_nodes(300), 5),
        vector_of({set.distance(1, 2), set.radius(3), set.distances(std::array{Edge{4, 299}})[0]}));
  };
  const auto [points, loss, neighbours, distances] = results_on(bare);
  const auto [fused_points, fused_loss, fused_neighbours, fused_distances] = results_on(bare->full);
  CHECK_CLOSE(points, fused_points, 1e-10);
  CHECK_CLOSE(loss, fused_loss, 1e-12);
  CHECK(neighbours == fused_neighbours);
  CHECK_CLOSE(distances, fused_distances, 1e-10);
}

TEST_CASE("an op that needs a missing ability names it") {
  const ManifoldPtr bare = std::make_shared<BareHyperboloid>();
  const ManifoldPtr sphere = std::make_shared<Sphere>();
  const Tensor x = random_tensor({2, 3});
  CHECK_REFUSED(bare->c(),
                "the curvature c: received the geometry 'bare', expected one with a constant curvature");
  CHECK_REFUSED(bare->gyration(x, x, x), "gyro-operations");
  CHECK_REFUSED(log_expansion(*bare, x), "distributions");
  CHECK_REFUSED(sphere->hyperplane_logits(x, x, x), "hyperplanes");
  CHECK_REFUSED(curved_sinh(x, *sphere), "Lorentz coordinates");
  CHECK_REFUSED(Moebius(x.on(sphere), 5), "hyperbolic coordinates");
  CHECK_REFUSED(fit_distribution(x.on(sphere)), "hyperbolic coordinates");
  CHECK_REFUSED(PointTable(x.on(sphere)), "fused kernels");
  CHECK_REFUSED(Isometry(vector_of({0, 0}).on(sphere)), "gyro-operations");
}

}  // namespace
}  // namespace horo::testing
