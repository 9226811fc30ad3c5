#include <horo/framework/backend/cpu/special.hpp>

#include "support/testing.hpp"

namespace horo::testing {
namespace {

Tensor ball_point(const ManifoldPtr& manifold, const ReferenceCase& row, const std::string& column) {
  return manifold->from(Coordinates::ball, row.vector(column));
}

std::vector<ManifoldPtr> both_models(double c, Curvature kind = Curvature::fixed) {
  return {poincare(c, kind), lorentz(c, kind)};
}

Tensor one_point(const Manifold& manifold, Index dim, double radius = 1.5, DType dtype = f64) {
  return reshape(random_points(manifold, 1, dim, radius, test_random(), dtype), {dim});
}

// The Kolmogorov-Smirnov statistic for uniformity, times √n. It exceeds 1.95 once in 1,000 trials.
double distance_from_uniform(const Tensor& probabilities) {
  std::vector<double> sorted = probabilities.to_vector();
  std::ranges::sort(sorted);
  const auto count = static_cast<double>(sorted.size());
  double worst = 0;
  for (std::size_t i = 0; i < sorted.size(); ++i)
    worst = std::max(worst, std::abs(sorted[i] - (static_cast<double>(i) + 0.5) / count) + 0.5 / count);
  return worst * std::sqrt(count);
}

void check_mean_within_noise(const Tensor& values, double want) {
  const double error =
      std::sqrt(mean(square(values - mean(values))).item() / static_cast<double>(values.size()));
  CHECK(std::abs(mean(values).item() - want) < 4 * error);
}

}  // namespace

TEST_CASE("the Möbius density, entropy and radial distribution match the reference") {
  for (const ReferenceCase& row : reference_table("moebius_density")) {
    for (const ManifoldPtr& manifold : both_models(row.number("c"))) {
      const Tensor a = row.vector("a").track();
      const Tensor s = Tensor::scalar(row.number("s")).track();
      const Tensor x = ball_point(manifold, row, "x");
      Tape tape;
      const Moebius distribution(manifold->from(Coordinates::ball, a), s);
      CHECK_CLOSE(distribution.log_density(x), row.numbers("logp_vol"), 1e-9);
      CHECK_CLOSE(distribution.log_density_in(Coordinates::ball, x), row.numbers("logp_lebesgue"), 1e-9);
      CHECK_CLOSE(distribution.entropy(), row.numbers("entropy_vol"), 1e-9);
      const Tensor radius = manifold->distance(distribution.centre(), x);
      CHECK_CLOSE(distribution.radial_cdf(radius), row.numbers("radial_cdf"), 1e-9);
      CHECK_CLOSE(distribution.radial_cdf(distribution.radial_quantile(Tensor::scalar(0.3))),
                  std::vector{0.3}, 1e-9);
      tape.backward(distribution.log_density(x));
      CHECK_CLOSE(a.grad(), row.numbers("dlogp_da"), 1e-9);
      CHECK_CLOSE(s.grad(), row.numbers("dlogp_ds"), 1e-9);
    }
  }
}

TEST_CASE("the Möbius KL and its gradients match the reference") {
  for (const ReferenceCase& row : reference_table("moebius_kl")) {
    for (const ManifoldPtr& manifold : both_models(row.number("c"))) {
      const Tensor a = row.vector("a").track();
      const Tensor s1 = Tensor::scalar(row.number("s1")).track();
      const Tensor s2 = Tensor::scalar(row.number("s2")).track();
      Tape tape;
      const Tensor kl = kl_divergence(Moebius(manifold->from(Coordinates::ball, a), s1),
                                      Moebius(ball_point(manifold, row, "b"), s2));
      tape.backward(kl);
      CHECK_CLOSE(kl, row.numbers("kl"), 1e-9);
      CHECK_CLOSE(a.grad(), row.numbers("dkl_da"), 1e-9);
      CHECK_CLOSE(s1.grad(), row.numbers("dkl_ds1"), 1e-9);
      CHECK_CLOSE(s2.grad(), row.numbers("dkl_ds2"), 1e-9);
    }
  }
}

TEST_CASE("a Möbius draw and its derivative match the reference") {
  for (const ReferenceCase& row : reference_table("moebius_sample")) {
    const ManifoldPtr ball = poincare(row.number("c"));
    const Moebius distribution(ball_point(ball, row, "a"), row.number("s"));
    const double beta = row.number("s") - static_cast<double>(distribution.dim() - 1);
    const double derivative = kernels::gamma_draw_derivative(beta, row.number("gamma"));
    CHECK_CLOSE(Tensor::scalar(derivative), row.numbers("dgamma_ds"), 1e-9);
    std::vector<double> by_s;
    for (Index axis = 0; axis < distribution.dim(); ++axis) {
      const Tensor gamma = Tensor::scalar(row.number("gamma")).track();
      Tape tape;
      const Tensor x = distribution.point_at(distribution.offsets_from(row.vector("normal"), gamma));
      CHECK_CLOSE(x, row.numbers("x"), 1e-9);
      tape.backward(slice(x, 0, axis, axis + 1));
      by_s.push_back(gamma.grad().item() * derivative);
    }
    CHECK_CLOSE(vector_of(by_s), row.numbers("dx_ds"), 1e-9);
  }
}

TEST_CASE("special functions are continuous where they change their method") {
  for (const double draw : {1850.0, 2000.0, 2150.0})
    CHECK_CLOSE(Tensor::scalar(kernels::gamma_draw_derivative(2000 + 1e-9, draw)),
                std::vector{kernels::gamma_draw_derivative(2000, draw)}, 1e-5);
  for (const int order : {0, 1, 2})
    CHECK_CLOSE(Tensor::scalar(kernels::log_gamma_rise(200, 2.5, order)),
                std::vector{kernels::log_gamma_rise(200 - 1e-11, 2.5, order)}, 1e-11);
  // For a step of 1 these are ln x, 1 / x and -1 / x².
  CHECK_CLOSE(Tensor::scalar(kernels::log_gamma_rise(1e12, 1)), std::vector{std::log(1e12)}, 1e-14);
  CHECK_CLOSE(Tensor::scalar(kernels::log_gamma_rise(1e12, 1, 1)), std::vector{1e-12}, 1e-12);
  CHECK_CLOSE(Tensor::scalar(kernels::log_gamma_rise(1e12, 1, 2)), std::vector{-1e-24}, 1e-12);
}

TEST_CASE("the wrapped normal matches the reference") {
  for (const ReferenceCase& row : reference_table("wrapped_normal")) {
    for (const ManifoldPtr& manifold : both_models(row.number("c"))) {
      const Normal distribution(ball_point(manifold, row, "a"), row.vector("sigma"));
      const Tensor x = ball_point(manifold, row, "x");
      CHECK_CLOSE(distribution.log_density(x), row.numbers("logp_vol"), 1e-9);
      CHECK_CLOSE(log_expansion(*manifold, manifold->to_tangent(manifold->add(-distribution.centre(), x))),
                  row.numbers("exp_logdet"), 1e-9);
    }
  }
}

TEST_CASE("the Bergman ball matches the reference") {
  for (const ReferenceCase& row : reference_table("bergman")) {
    for (const ManifoldPtr& manifold : both_models(1)) {
      const Tensor coordinates = row.vector("a").track();
      const Tensor z = ball_point(manifold, row, "z");
      Tape tape;
      const Tensor a = manifold->from(Coordinates::ball, coordinates);
      const Bergman distribution(a, row.number("s"));
      CHECK_CLOSE(manifold->to(Coordinates::ball, bergman_swap(a, z)), row.numbers("phi"), 1e-9);
      CHECK_CLOSE(bergman_swap(a, bergman_swap(a, z)), z, 1e-9);
      CHECK_CLOSE(bergman_distance(a, z), row.numbers("dist"), 1e-9);
      CHECK_CLOSE(distribution.log_density(z), row.numbers("logp_vol"), 1e-9);
      CHECK_CLOSE(distribution.log_density_in(Coordinates::ball, z), row.numbers("logp_lebesgue"), 1e-9);
      CHECK_CLOSE(distribution.entropy(), row.numbers("entropy_vol"), 1e-9);
      CHECK_CLOSE(kl_divergence(distribution, Bergman(z, row.number("s2"))), row.numbers("kl"), 1e-9);
      tape.backward(bergman_distance(a, z));
      CHECK_CLOSE(coordinates.grad(), row.numbers("ddist_da"), 1e-9);
    }
  }
}

TEST_CASE("at m = 1 the Bergman ball is the disk") {
  const ManifoldPtr disk = poincare(0.6);
  const Tensor a = one_point(*disk, 2);
  const Tensor x = random_points(*disk, 20, 2, 4, test_random(), f64);
  CHECK_CLOSE(bergman_distance(a, x), disk->distance(a, x), 1e-12);
  CHECK_CLOSE(Bergman(a, 3).log_density(x), Moebius(a, 3).log_density(x), 1e-12);
  Random first(1);
  Random second(1);
  CHECK_CLOSE(Bergman(a, 3).sample(20, first), Moebius(a, 3).sample(20, second), 1e-12);
}

TEST_CASE("densities integrate to 1 in both kinds of coordinates") {
  for (const ManifoldPtr& manifold : {poincare(0.7), lorentz(2), euclidean()}) {
    const Tensor a = one_point(*manifold, 2, 0.6);
    std::vector<std::unique_ptr<Distribution>> distributions;
    distributions.push_back(isotropic_distribution(a, Tensor::scalar(9)));
    distributions.push_back(std::make_unique<Normal>(a, vector_of({0.3, 0.5})));
    for (const auto& distribution : distributions) {
      for (const Coordinates coordinates : {Coordinates::ball, Coordinates::hyperboloid}) {
        const auto density = [&](const Tensor& x) { return distribution->log_density_in(coordinates, x); };
        CHECK(integral_over_plane(*manifold, coordinates, density) == Approx(1).margin(1e-5));
      }
    }
  }
}

TEST_CASE("draws pass tests of fit in radius and direction") {
  constexpr Index count = 4000;
  for (const Index dim : {2, 3, 10, 64}) {
    for (const ManifoldPtr& manifold : {poincare(0.5), lorentz(2)}) {
      const Tensor a = one_point(*manifold, dim);
      std::vector<std::unique_ptr<Distribution>> distributions;
      for (const double beta : {0.8, 40.0})
        distributions.push_back(std::make_unique<Moebius>(a, static_cast<double>(dim - 1) + beta));
      distributions.push_back(std::make_unique<Normal>(a, Tensor::scalar(0.3)));
      for (const auto& distribution : distributions) {
        INFO(dim << " " << manifold->name());
        const Tensor offsets =
            manifold->to_tangent(manifold->add(-a, distribution->sample(count, test_random())));
        const Tensor radii = norm(offsets);
        CHECK(distance_from_uniform(distribution->radial_cdf(radii)) < 1.95);
        CHECK(distance_from_uniform(distribution->radial_cdf(1.1 * radii)) > 1.95);
        // The cosine with any axis, moved to the range from 0 to 1, is Beta((d - 1)/2, (d - 1)/2).
        std::vector<double> probabilities = (0.5 + 0.5 * sum(slice(offsets, 1, 1, 2), 1) / radii).to_vector();
        const double shape = static_cast<double>(dim - 1) / 2;
        for (double& probability : probabilities)
          probability = kernels::incomplete_beta(shape, shape, probability);
        CHECK(distance_from_uniform(vector_of(probabilities)) < 1.95);
      }
    }
  }
  const Bergman distribution(one_point(*poincare(0.5), 6), 5);
  CHECK(distance_from_uniform(distribution.radial_cdf(
            bergman_distance(distribution.centre(), distribution.sample(count, test_random())))) < 1.95);
}

TEST_CASE("the KL and the entropy agree with Monte Carlo") {
  const auto check_pair = [](const Distribution& p, const Distribution& q, bool has_kl = true) {
    const Tensor x = p.sample(20'000, test_random());
    check_mean_within_noise(-p.log_density(x), p.entropy().item());
    if (!has_kl) return;
    check_mean_within_noise(p.log_density(x) - q.log_density(x), kl_divergence(p, q).item());
    CHECK(kl_divergence(p, p).item() == Approx(0).margin(1e-12));
    CHECK(kl_divergence(p, q).item() > 0);
  };
  for (const Index dim : {2, 3, 4, 7, 64}) {
    const ManifoldPtr ball = poincare(1.5);
    const auto d = static_cast<double>(dim);
    const Tensor a = one_point(*ball, dim);
    const Tensor b = one_point(*ball, dim);
    check_pair(Moebius(a, d + 2), Moebius(b, d + 7));
    if (dim % 2 == 0) check_pair(Bergman(a, d + 2), Bergman(b, d));
    const Normal wrapped(a, random_tensor({dim}, 0.1, 0.9));
    check_pair(wrapped, wrapped, false);
    const ManifoldPtr flat = euclidean();
    const Normal p(one_point(*flat, dim), random_tensor({dim}, 0.5, 2));
    const Normal q(one_point(*flat, dim), random_tensor({dim}, 0.5, 2));
    check_pair(p, q);
    check_pair(p.pushed_by(Isometry::random(*flat, dim, 1, test_random(), f64)), q);
    CHECK_REFUSED(kl_divergence(wrapped, wrapped), "no closed form");
  }
}

TEST_CASE("gradients of draws agree with the derivative of the entropy") {
  // The mean of -ln p over draws is the entropy. p is held fixed, so only the draws carry a gradient.
  for (const double beta : {0.7, 6.0, 3000.0}) {
    const ManifoldPtr manifold = lorentz(0.5);
    const Tensor a = one_point(*manifold, 3);
    const Tensor each = Tensor::full({20'000}, 2 + beta, f64).track();
    const Tensor s = Tensor::scalar(2 + beta).track();
    Tape tape;
    const Tensor offsets = Moebius(a, each).sample_offsets(each.shape(), test_random());
    tape.backward(Moebius(a, s).entropy() - sum(Moebius(a, 2 + beta).log_density_at(offsets)));
    check_mean_within_noise(each.grad(), s.grad().item());
  }
}

TEST_CASE("distributions are differentiable by their parameters and by c") {
  for (const ManifoldPtr& manifold : both_models(0.8, Curvature::learned)) {
    const Tensor c = manifold->curvature();
    const Tensor a = random_points(*manifold, 3, 4, 1.5, test_random(), f64);
    const Tensor x = random_points(*manifold, 3, 4, 1.5, test_random(), f64);
    const Tensor s = random_tensor({3}, 4, 9);
    const Tensor deviation = random_tensor({3, 4}, 0.3, 1);
    const Tensor one_deviation = random_tensor({3, 1}, 0.3, 1);
    const Tensor probability = random_tensor({3}, 0.1, 0.9);
    const auto drawn = [](const Distribution& distribution) {
      Random random(0);
      return distribution.sample(2, random);
    };
    CHECK_GRADIENT(Moebius(a, s).log_density_in(Coordinates::hyperboloid, x), a, s, x, c);
    CHECK_GRADIENT(Moebius(a, s).entropy(), s, c);
    CHECK_GRADIENT(Moebius(a, s).radial_cdf(3 * probability), s, probability, c);
    CHECK_GRADIENT(Moebius(a, s).radial_quantile(probability), s, probability, c);
    CHECK_GRADIENT(drawn(Moebius(a, s)), a, c);
    CHECK_GRADIENT(
        kl_divergence(Moebius(slice(a, 1, 0, 3).on(manifold), s), Moebius(slice(x, 1, 0, 3).on(manifold), 4)),
        a, s, x, c);
    CHECK_GRADIENT(Bergman(a, s).log_density(x), a, s, x, c);
    CHECK_GRADIENT(drawn(Bergman(a, s)), a, c);
    CHECK_GRADIENT(Normal(a, deviation).log_density(x), a, deviation, x, c);
    CHECK_GRADIENT(Normal(a, deviation).entropy(), deviation, c);
    CHECK_GRADIENT(Normal(a, one_deviation).radial_cdf(probability), one_deviation, probability);
    CHECK_GRADIENT(Normal(a, one_deviation).radial_quantile(probability), one_deviation, probability);
    CHECK_GRADIENT(drawn(Normal(a, deviation)), a, deviation, c);
    CHECK_GRADIENT((Mixture{log_softmax(probability), a, s}.log_density(x)), probability, a, s, x, c);
  }
}

TEST_CASE("isometries compose, invert, keep distances and push distributions forward") {
  for (const ManifoldPtr& manifold : {poincare(0.7), lorentz(2), euclidean()}) {
    const Isometry f = Isometry::random(*manifold, 4, 2, test_random(), f64);
    const Isometry g = Isometry::random(*manifold, 4, 2, test_random(), f64);
    const Tensor x = random_points(*manifold, 10, 4, 2, test_random(), f64);
    const Tensor y = random_points(*manifold, 10, 4, 2, test_random(), f64);
    CHECK_CLOSE(manifold->distance(f(x), f(y)), manifold->distance(x, y), 1e-11);
    CHECK_CLOSE((f * g)(x), f(g(x)), 1e-11);
    CHECK_CLOSE(f.inverse()(f(x)), x, 1e-11);
    const Normal normal(y, random_tensor({10, 4}, 0.3, 1));
    const Normal pushed = normal.pushed_by(g).pushed_by(f);
    CHECK_CLOSE(pushed.log_density(f(g(x))), normal.log_density(x), 1e-9);
    Random first(1);
    Random second(1);
    CHECK_CLOSE(pushed.sample(first), f(g(normal.sample(second))), 1e-9);
    CHECK_REFUSED(Isometry(f.shift(), 2 * f.rotation()), "orthogonal");
    if (manifold->is_flat()) continue;
    CHECK_CLOSE(Moebius(y, 5).pushed_by(f).log_density(f(x)), Moebius(y, 5).log_density(x), 1e-10);
    CHECK_CLOSE(Bergman(y, 5).swapped_by(f.shift()).log_density(bergman_swap(f.shift(), x)),
                Bergman(y, 5).log_density(x), 1e-10);
  }
}

TEST_CASE("bad parameters of a distribution are refused, and a heavy tail stays inside") {
  const ManifoldPtr ball = poincare();
  const Tensor a = one_point(*ball, 3, 1, f32);
  CHECK_REFUSED(Moebius(a, 2), "received s = 2, expected s > 2 at d = 3");
  CHECK_REFUSED(Moebius(a.on(nullptr), 5), "plain vectors");
  CHECK_REFUSED(Moebius(a.on(euclidean()), 5), "'euclidean', expected one with hyperbolic coordinates");
  CHECK_REFUSED(Bergman(a, 5), "even number");
  CHECK_REFUSED(Normal(a, Tensor::scalar(0)), "above 0");
  CHECK_REFUSED(Moebius(a, 5).radial_quantile(Tensor::scalar(1.5)), "from 0 to 1");
  CHECK_REFUSED(Normal(a, vector_of({1, 2, 3})).radial_cdf(Tensor::scalar(1)), "one for all");
  const Tensor s = Tensor::scalar(2.001).track();
  Tape tape;
  const Tensor x = Moebius(a, s).sample(1000, test_random());
  CHECK(largest_magnitude(norm(x)) < 1);
  CHECK(ball->health().clamped_points > 0);
  tape.backward(sum(x));
  CHECK(std::isfinite(s.grad().item()));
}

}  // namespace horo::testing
