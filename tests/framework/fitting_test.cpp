#include "support/testing.hpp"

namespace horo::testing {
namespace {

constexpr std::array fit_methods{FitSettings::Method::newton, FitSettings::Method::gradient_flow};

Mixture random_mixture(const ManifoldPtr& manifold, Index dim, Family family) {
  const double least = least_concentration(*manifold, dim, family);
  return {log(vector_of({0.5, 0.3, 0.2})), random_points(*manifold, 3, dim, 2.5, test_random(), f64),
          least + random_tensor({3}, 4, 20), family};
}

}  // namespace

TEST_CASE("weighted fits match the reference") {
  for (const auto method : fit_methods) {
    for (const Family family : {Family::moebius, Family::bergman}) {
      const bool is_complex = family == Family::bergman;
      for (const ReferenceCase& row : reference_table(is_complex ? "bergman_mle" : "moebius_mle")) {
        const double c = is_complex ? 1 : row.number("c");
        for (const ManifoldPtr& manifold : {poincare(c), lorentz(c)}) {
          const Tensor points =
              manifold->from(Coordinates::ball, row.matrix("points", row.vector("a").size()));
          const FittedDistribution fitted =
              fit_distribution(points, row.vector("weights"), {.family = family, .method = method});
          CHECK_CLOSE(manifold->to(Coordinates::ball, fitted.centre), row.numbers("a"), 1e-9);
          CHECK_CLOSE(Tensor::scalar(fitted.s), row.numbers("s"), 1e-9);
        }
      }
    }
  }
}

TEST_CASE("in flat space the fit is the mean and the variance") {
  const Tensor points = random_tensor({50, 3}, 2, 9).on(euclidean());
  const FittedDistribution fitted = fit_distribution(points);
  CHECK_CLOSE(fitted.centre, mean(points, 0), 1e-13);
  CHECK_CLOSE(Tensor::scalar(2 / fitted.s), mean(square(points - fitted.centre)), 1e-12);
}

TEST_CASE("the fit commutes with isometries, far out too") {
  for (const ManifoldPtr& manifold : {poincare(0.5), lorentz(1), euclidean()}) {
    for (const Index dim : {1, 2, 3, 10}) {
      const Tensor points = random_points(*manifold, 300, dim, 3, test_random(), f64);
      const Tensor weights = random_tensor({300}, 0, 1);
      const FittedDistribution fitted = fit_distribution(points, weights);
      const Isometry move = Isometry::random(*manifold, dim, 12, test_random(), f64);
      const FittedDistribution moved = fit_distribution(move(points), weights);
      CHECK(manifold->distance(moved.centre, move(fitted.centre)).item() < 1e-8);
      CHECK(moved.s == Approx(fitted.s).epsilon(1e-8));
    }
  }
}

TEST_CASE("one point, equal points and bad weights get a defined fit or a clear error") {
  const ManifoldPtr ball = poincare();
  for (const Index count : {1, 7}) {
    const Tensor points = ball->from_ambient(broadcast_to(vector_of({0.3, 0.9}), {count, 2}));
    CHECK_CLOSE(conformal_barycentre(points), (std::vector{0.3, 0.9}), 1e-15);
    CHECK_REFUSED(fit_distribution(points), "s is infinite");
    CHECK(fit_distribution(points, {}, {.largest_s = 50}).s == 50);
    // At d = 2, β = (W + shape - 1) / (W·H + rate).
    CHECK(fit_distribution(points, {}, {.prior_shape = 3, .prior_rate = 0.5}).s ==
          Approx(1 + (static_cast<double>(count) + 2) / 0.5));
    CHECK_REFUSED(fit_distribution(points, {}, {.largest_s = 1}), "expected more than 1");
    CHECK_REFUSED(fit_distribution(points, Tensor::zeros({count}, f64)), "all zero");
    CHECK_REFUSED(fit_distribution(points, Tensor::full({count}, -1, f64)), "row 1: received the weight -1");
    CHECK_REFUSED(MixtureFitter(points, {.largest_s = 50}).start(2, test_random()), "received 2 components");
  }
}

TEST_CASE("EM never lowers its objective, which is that of the plain density") {
  for (const ManifoldPtr& manifold : {poincare(0.6), lorentz(1.5), euclidean()}) {
    for (const auto& [dim, family] :
         {std::pair{2, Family::moebius}, {5, Family::moebius}, {4, Family::bergman}}) {
      if (manifold->is_flat() && family == Family::bergman) continue;
      for (const auto method : fit_methods) {
        const Tensor points = random_mixture(manifold, dim, family).sample(400, test_random());
        const MixtureFitter fitter(points,
                                   {.family = family, .method = method, .prior_shape = 2, .prior_rate = 0.1});
        Mixture mixture = fitter.start(5, test_random());
        std::vector<double> path(15);
        for (double& objective : path) objective = fitter.improve(mixture);
        for (std::size_t i = 1; i < path.size(); ++i) CHECK(path[i] >= path[i - 1] - 1e-13);
        CHECK(path.back() > path.front());
        const Tensor beta = mixture.s - least_concentration(*manifold, dim, family);
        const Tensor plain = (sum(mixture.log_density(points)) + sum(log(beta) - 0.1 * beta)) / 400;
        CHECK_CLOSE(Tensor::scalar(fitter.objective(mixture)), plain, 1e-11);
      }
    }
  }
}

TEST_CASE("a coupling matches the reference") {
  for (const ReferenceCase& row : reference_table("coupling")) {
    const ManifoldPtr ball = poincare(row.number("c"));
    const Tensor before = ball->to_tangent(row.matrix("x", row.vector("x").size()));
    const Index dim = before.width();
    std::vector<double> kept(dim);
    kept[0] = 1;
    Coupling coupling({{dim}, ball, f64, &test_random()}, kept, [](Sequential&) {});
    const Tensor weight = coupling.parameters().front().value;
    for (Index k = 1; k < dim; ++k) {
      weight.set(k * dim, row.numbers("gain")[k - 1]);
      weight.set((dim + k) * dim, row.numbers("shift")[k - 1]);
    }
    const auto [after, log_stretch] = coupling.push(before, {});
    CHECK_CLOSE(ball->from_tangent(after), row.numbers("y"), 1e-9);
    CHECK_CLOSE(log_stretch + log_expansion(*ball, after) - log_expansion(*ball, before),
                row.numbers("logdet_vol"), 1e-9);
  }
}

TEST_CASE("a flow inverts, and is differentiable") {
  CouplingFlow flow({{5}, poincare(), f64, &test_random()}, 6,
                    [](Sequential& hidden) { hidden.add<Linear>(4).add<Activation>(silu); });
  for (const Parameter& parameter : flow.parameters())
    parameter.value.assign(random_tensor(parameter.value.shape()));
  const Tensor x = random_tensor({3, 5});
  const Tensor y = flow.forward(x, {});
  CHECK(min(reshape(abs(y - x), {15}), 0).item() > 0);
  CHECK_CLOSE(flow.pull(y, {}).vectors, x, 1e-12);
  CHECK_GRADIENT(flow.pull(x, {}).log_stretch, x, flow.parameters().front().value);
}

}  // namespace horo::testing
