#include <numbers>

#include <horo/framework/analysis/distance_scan.hpp>
#include <horo/framework/distributions/spherical_cauchy.hpp>
#include <horo/framework/geometry/geometries.hpp>
#include <horo/framework/geometry/geometry_check.hpp>

#include "support/geometries.hpp"

namespace horo::testing {
namespace {

constexpr double half_turn = std::numbers::pi;

// Of the distance, with respect to x and then each k.
std::vector<Tensor> distance_gradients(const ManifoldPtr& manifold, const Tensor& x, const Tensor& y) {
  const Tensor leaf = x.clone().track();
  Tape tape;
  tape.backward(manifold->distance(leaf, y));
  std::vector<Tensor> by_k;
  for (const Parameter& c : curvatures_of(manifold)) {
    by_k.push_back(-c.value.grad());
    c.value.clear_grad();
  }
  return {leaf.grad(), stack(by_k)};
}

double signed_tolerance(bool is_hard, DType dtype) {
  if (is_hard) return dtype == f64 ? 1e-11 : 1e-3;
  return dtype == f64 ? 1e-13 : 1e-5;
}

ManifoldPtr mixed_product(Curvature kind = Curvature::fixed) {
  return product(
      {{lorentz(0.7, kind), 2}, {euclidean(), 1}, {sphere(0.4, kind), 3}, {stereographic(0, kind), 2}});
}

// The integral of a density over the sphere S², by the midpoint rule.
double integral_over_sphere(const Manifold& manifold,
                            const std::function<Tensor(const Tensor&)>& log_integrand) {
  constexpr Index steps = 400;
  const double radius = 1 / std::sqrt(-manifold.c());
  const Tensor middles = (cast(Tensor::arange(steps), f64) + 0.5) / steps;
  const Tensor polar = reshape(half_turn * middles, {steps, 1, 1});
  const Tensor around = stack({cos(2 * half_turn * middles), sin(2 * half_turn * middles)}, 1);
  const Tensor values = exp(log_integrand(manifold.from_tangent(radius * polar * around)));
  return mean(values * sin(squeeze(polar, -1))).item() * 2 * std::pow(half_turn * radius, 2);
}

TEST_CASE("the stereographic model matches 50-digit values, at either sign and through 0") {
  const DType dtype = GENERATE(f64, f32);
  for (const ReferenceCase& row : reference_table("stereographic")) {
    CAPTURE(row.cells.at("case"), row.cells.at("k"), name_of(dtype));
    const double tolerance = signed_tolerance(row.cells.at("case") == "near_antipode", dtype);
    const ManifoldPtr space = stereographic(row.number("k"), Curvature::learned);
    const Tensor x = row.vector("x", dtype);
    const Tensor y = row.vector("y", dtype);
    const Tensor v = row.vector("v", dtype);
    CHECK_CLOSE(space->add(x, y), row.numbers("add"), tolerance);
    CHECK_CLOSE(space->distance(x, y), row.numbers("dist"), tolerance);
    CHECK_CLOSE(space->exp0(v), row.numbers("exp0"), tolerance);
    CHECK_CLOSE(space->log0(x), row.numbers("log0"), tolerance);
    CHECK_CLOSE(space->exp(x, v), row.numbers("exp"), tolerance);
    CHECK_CLOSE(space->log(x, y), row.numbers("log"), tolerance);
    CHECK_CLOSE(space->transport(x, y, v), row.numbers("transport"), tolerance);
    CHECK_CLOSE(space->midpoint(stack({x, y}), vector_of({0.25, 0.75}, dtype)), row.numbers("midpoint"),
                tolerance);
    const std::vector<Tensor> gradients = distance_gradients(space, x, y);
    CHECK_CLOSE(gradients[0], row.numbers("ddist_dx"), tolerance);
    CHECK_CLOSE(gradients[1], row.numbers("ddist_dk"), signed_tolerance(true, dtype));
  }
}

TEST_CASE("the sphere matches 50-digit values in its ambient coordinates") {
  for (const ReferenceCase& row : reference_table("sphere")) {
    CAPTURE(row.cells.at("case"), row.cells.at("k"));
    const double tolerance = signed_tolerance(row.cells.at("case") != "generic", f64);
    const ManifoldPtr space = sphere(row.number("k"));
    const double root_k = std::sqrt(row.number("k"));
    const Tensor x = space->from_ambient(row.vector("x"));
    const Tensor y = space->from_ambient(row.vector("y"));
    // The derivative of the stereographic projection.
    const auto projected = [&](const Tensor& point, const char* at, const char* vector) {
      const Tensor v = row.vector(vector);
      return (slice(v, 0, 1, v.size()) - root_k * v.at(0) * point.on(nullptr)) /
             (1 + root_k * row.numbers(at)[0]);
    };
    CHECK_CLOSE(space->ambient(x), row.numbers("x"), 1e-15);
    CHECK_CLOSE(space->distance(x, y), row.numbers("dist"), tolerance);
    CHECK_CLOSE(space->ambient(space->exp(x, projected(x, "x", "v"))), row.numbers("exp"), tolerance);
    CHECK_CLOSE(space->log(x, y), projected(x, "x", "log"), tolerance);
    CHECK_CLOSE(space->transport(x, y, projected(x, "x", "v")), projected(y, "y", "transport"), tolerance);
  }
  CHECK_REFUSED(sphere()->from_ambient(vector_of({0.5, 0, 0})), "received a vector of norm 0.5, expected 1");
  CHECK_REFUSED(sphere(-1), "expected k > 0");
}

TEST_CASE("the pole and exact antipodes give finite values and gradients") {
  const DType dtype = GENERATE(f64, f32);
  const ManifoldPtr space = sphere();
  const Tensor x = space->from_ambient(Tensor({3, 3}, {1, 0, 0, 0, 1, 0, -1, 0, 0}, dtype)).track();
  const Tensor y = space->from_ambient(-space->ambient(x.detach()));
  const std::vector<double> half_turns(3, half_turn);
  CHECK_CLOSE(space->distance(x, y), half_turns, 1e-6);
  CHECK_CLOSE(norm(space->frame_log(x, y)), half_turns, 1e-6);
  CHECK_CLOSE(max(space->pairwise_distance(x, y), 1), half_turns, 1e-3);
  Tape tape;
  tape.backward(sum(space->distance(x, y)) + sum(space->pairwise_distance(x, y)) +
                sum(space->add_to_tangent(Tensor::full({2}, 1, dtype), x)));
  CHECK(std::isfinite(largest_magnitude(x.grad())));
}

TEST_CASE("products match 50-digit values, and Adam keeps a second moment for each factor") {
  for (const ReferenceCase& row : reference_table("product")) {
    CAPTURE(row.cells.at("k"));
    std::vector<std::pair<ManifoldPtr, Index>> factors;
    for (const double k : row.numbers("k"))
      factors.emplace_back(stereographic(k, Curvature::learned), static_cast<Index>(row.number("d")));
    const ManifoldPtr space = product(factors);
    const Tensor x = row.vector("x");
    const Tensor y = row.vector("y");
    CHECK_CLOSE(space->distance(x, y), row.numbers("dist"), 1e-13);
    CHECK_CLOSE(space->exp(x, row.vector("v")), row.numbers("exp"), 1e-13);
    CHECK_CLOSE(space->log(x, y), row.numbers("log"), 1e-13);
    const std::vector<Tensor> gradients = distance_gradients(space, x, y);
    CHECK_CLOSE(gradients[0], row.numbers("ddist_dx"), 1e-13);
    CHECK_CLOSE(gradients[1], row.numbers("ddist_dk"), 1e-11);

    const Tensor point = row.vector("exp").on(space).track();
    Adam adam({{"point", point}}, {.lr = 0.125});
    std::vector<Tensor> path;
    for (int step = 0; step < 5; ++step) {
      Tape tape;
      tape.backward(0.5 * space->squared_distance(point, y));
      adam.step();
      path.push_back(point.clone().detach());
    }
    CHECK_CLOSE(stack(path), row.numbers("adam_path"), 1e-12);
  }
}

TEST_CASE("a product's fused ops, optimizer steps and neighbours are those of its factors one by one") {
  const ManifoldPtr space = mixed_product(Curvature::learned);
  const Tensor x = space->from_tangent(random_tensor({300, 8})).detach();
  const Tensor y = space->from_tangent(random_tensor({8})).detach();
  const Tensor v = random_tensor({300, 8});
  const auto check =
      [&](const std::function<Tensor(const Manifold&, const Tensor&, const Tensor&, const Tensor&)>& op) {
        std::vector<Tensor> parts;
        for (const Manifold::Factor& factor : space->factors(8))
          parts.push_back(
              op(*factor.space, factor.points_of(x), factor.points_of(y), factor.vectors_of(v)).on(nullptr));
        CHECK_CLOSE(op(*space, x, y, v), parts[0].rank() == 1 ? sum(stack(parts), 0) : concatenate(parts, 1),
                    1e-14);
        const Tensor few = slice(x, 0, 0, 3).clone();
        const Tensor steps = slice(v, 0, 0, 3).clone();
        CHECK_SECOND_DERIVATIVES(op(*space, few, y, steps), few, y, steps,
                                 space->factor_spaces()[2]->curvature());
      };
  check([](auto& m, auto&, auto&, auto& u) { return m.from_tangent(u); });
  check([](auto& m, auto& a, auto&, auto&) { return m.to_tangent(a); });
  check([](auto& m, auto& a, auto& b, auto&) { return m.add(a, b); });
  check([](auto& m, auto&, auto& b, auto& u) { return m.add_to_tangent(u, b); });
  check([](auto& m, auto& a, auto& b, auto& u) { return m.gyration(a, b, u); });
  check([](auto& m, auto& a, auto& b, auto&) { return m.squared_distance(a, b); });
  check([](auto& m, auto& a, auto&, auto& u) { return m.to_frame(a, u); });
  check([](auto& m, auto& a, auto&, auto& u) { return m.from_frame(a, u); });

  const auto stepped = [](const Tensor& start, const Tensor& pull) {
    const Tensor points = start.clone().track();
    Adam adam({{"points", points}}, {.lr = 0.1, .weight_decay = 0.1}, {.amsgrad = true});
    for (int step = 0; step < 3; ++step) {
      Tape tape;
      tape.backward(sum(points.manifold()->to_tangent(points) * pull));
      adam.step();
    }
    return points.detach();
  };
  // A flat space by itself has a second moment for each element, which in one dimension is the same.
  const Tensor together = stepped(x, v);
  for (const Manifold::Factor& factor : space->factors(8))
    CHECK_CLOSE(factor.vectors_of(together), stepped(factor.points_of(x), factor.vectors_of(v)), 1e-12);

  const PointSet set(x);
  const Tensor distances = space->pairwise_distance(x, x) + 100 * Tensor::identity(300, f64);
  const auto nearest = nearest_points(set, set, all_nodes(300), 1);
  const std::vector<Index> wanted = argmax(-distances);
  for (Node node = 0; node < 300; ++node) CHECK(nearest[node][0] == wanted[node]);
  CHECK_CLOSE(vector_of({set.distance(0, 7), set.distances(std::array{Edge{0, 7}})[0]}),
              std::vector(2, distances.at(7)), 1e-13);
}

TEST_CASE("a product divides other widths in proportion, and has no c") {
  const ManifoldPtr space = product({{poincare(), 4}, {sphere(), 4}, {euclidean(), 2}});
  const auto dims_at = [&](Index width) {
    std::vector<Index> dims;
    for (const Manifold::Factor& factor : space->factors(width)) dims.push_back(factor.dim);
    return dims;
  };
  CHECK(dims_at(10) == std::vector<Index>{4, 4, 2});
  CHECK(dims_at(128) == std::vector<Index>{52, 51, 25});
  CHECK(dims_at(3) == std::vector<Index>{1, 1, 1});
  CHECK_REFUSED(dims_at(2), "expected at least one for each of the product's 3 factors");
  CHECK_REFUSED(space->c(), "expected one with a constant curvature");
  CHECK(sphere(0.5)->c() == -0.5);
}

TEST_CASE("the check of a geometry passes the built-in ones, and finds a wrong derivative") {
  const auto faults_of = [](const ManifoldPtr& manifold) {
    std::string text;
    for (const auto& [check, faults] : check_geometry(*manifold, 8))
      text += faults.empty() ? "" : check + ": " + faults.front() + "\n";
    return text;
  };
  for (const ManifoldPtr& manifold :
       {sphere(2, Curvature::learned), stereographic(0, Curvature::learned),
        stereographic(-0.6, Curvature::learned), mixed_product(Curvature::learned),
        product({{std::make_shared<Sphere>(), 1}, {poincare(), 1}})}) {
    INFO(manifold->description());
    CHECK(faults_of(manifold).empty());
  }
  struct Detached : BareHyperboloid {
    Tensor log(const Tensor& x, const Tensor& y) const override {
      return BareHyperboloid::log(x, y.detach());
    }
  };
  CHECK_HAS(faults_of(std::make_shared<Detached>()), "derivatives of log: for y");
}

TEST_CASE("a learned curvature finds the sign of the data's, from the other side of 0") {
  const double truth = GENERATE(-0.8, 0.8);
  const Tensor tangents = random_tensor({30, 2});
  const ManifoldPtr source = stereographic(truth);
  const Tensor wanted =
      source->pairwise_distance(source->from_tangent(tangents), source->from_tangent(tangents));
  const ManifoldPtr learner = stereographic(-truth / 2, Curvature::learned);
  const ManifoldPtr space = GENERATE(false, true) ? product({{learner, 2}}) : learner;
  const Tensor points = space->from_tangent(tangents).detach().track();
  Adam adam(with_curvature({{"points", points}}, space), {.lr = 1e-4, .curvature_lr = 0.02});
  for (int step = 0; step < 300; ++step) {
    Tape tape;
    tape.backward(mean(square(space->pairwise_distance(points, points) - wanted)));
    adam.step();
  }
  CHECK(-learner->c() == Approx(truth).margin(0.05));
}

TEST_CASE("a step of a factor's curvature keeps its sign, and rescales only that factor's columns") {
  const ManifoldPtr round = sphere(0.5, Curvature::learned);
  const ManifoldPtr space = product({{poincare(), 2}, {round, 2}});
  const Tensor start = space->from_tangent(random_tensor({4, 4})).detach();
  const Tensor points = start.clone().track();
  Sgd sgd(with_curvature({{"points", points}}, space), {.lr = 1e-30, .curvature_lr = 0.1});
  const auto radii = [&](const Tensor& x) { return sum(square(round->radius(slice(x, 1, 2, 4).on(round)))); };
  const double before = radii(start).item();
  Tape tape;
  tape.backward(radii(points));
  sgd.step();
  // The squared radii are in proportion to 1 / k, so their derivative in ln k is their own negative.
  CHECK(round->c() == Approx(-0.5 * std::exp(0.1 * before)).epsilon(1e-12));
  CHECK(radii(points).item() == Approx(before * std::exp(-0.1 * before)).epsilon(1e-12));
  CHECK_CLOSE(slice(points, 1, 0, 2), slice(start, 1, 0, 2), 1e-15);
}

TEST_CASE("half-space coordinates have the half-space's distances") {
  const ManifoldPtr space = GENERATE(poincare(0.5), lorentz(0.5));
  const Tensor x = space->from_tangent(random_tensor({6, 3}, -2, 2)).detach();
  const Tensor y = space->to(Coordinates::half_space, x);
  const Tensor heights = slice(y, 1, 2, 3);
  CHECK_CLOSE(2 * asinh(sqrt(pairwise_squares(y, y) / (4 * heights * transpose(heights)))) / std::sqrt(0.5),
              space->pairwise_distance(x, x), 1e-12);
  CHECK_CLOSE(space->from(Coordinates::half_space, y), x, 1e-13);
  CHECK_GRADIENT(space->from(Coordinates::half_space, 2 * space->to(Coordinates::half_space, x)), x);
  CHECK_REFUSED(space->from(Coordinates::half_space, -y), "expected one above 0 in the upper half-space");
}

TEST_CASE("the spherical Cauchy distribution has its published density, and draws and an entropy to match") {
  const ManifoldPtr space = sphere(0.25);
  const Tensor centre = space->from_tangent(vector_of({1, -2}));
  constexpr double rho = 0.6;
  const Tensor gamma = Tensor::scalar((1 - rho) / (1 + rho));
  const SphericalCauchy cauchy(centre, gamma);
  const Tensor x = space->from_tangent(random_tensor({20, 2}, -4, 4));
  const Tensor offsets = 0.5 * (space->ambient(x) - rho * space->ambient(centre));
  CHECK_CLOSE(exp(cauchy.log_density(x)), square((1 - rho * rho) / dot(offsets, offsets)) / (16 * half_turn),
              1e-12);
  CHECK(integral_over_sphere(*space, [&](const Tensor& y) { return cauchy.log_density(y); }) ==
        Approx(1).epsilon(1e-4));
  CHECK(integral_over_sphere(*space, [&](const Tensor& y) {
          return cauchy.log_density(y) + log(-cauchy.log_density(y));
        }) == Approx(cauchy.entropy().item()).epsilon(1e-4));
  const Tensor radius = cauchy.radial_quantile(Tensor::scalar(0.7));
  CHECK_CLOSE(cauchy.radial_cdf(radius), std::vector{0.7}, 1e-10);
  CHECK(mean(cast(space->distance(cauchy.sample(40'000, test_random()), centre) < radius, f64)).item() ==
        Approx(0.7).margin(0.01));
  const auto drawn = [&] {
    Random random(0);
    return SphericalCauchy(centre, gamma).sample(3, random);
  };
  CHECK_GRADIENT(drawn(), centre, gamma);
  CHECK_REFUSED(SphericalCauchy(Tensor::zeros({2}, f64).on(poincare()), gamma), "expected one on a sphere");
}

TEST_CASE("a wrapped normal that goes round the sphere still integrates to 1") {
  const ManifoldPtr space = stereographic(1);
  const Normal normal(space->from_tangent(vector_of({0, 0})), vector_of({2, 1.2}));
  CHECK(integral_over_sphere(*space, [&](const Tensor& y) { return normal.log_density(y); }) ==
        Approx(1).epsilon(1e-4));
  const Tensor offsets = normal.sample_offsets(50, test_random());
  CHECK_CLOSE(normal.log_density_at(offsets), normal.log_density(normal.point_at(offsets)), 1e-9);
}

TEST_CASE("a vector in ambient coordinates is the velocity of its point's") {
  constexpr double step = 1e-6;
  for (const ManifoldPtr& m :
       {lorentz(2), sphere(0.5), product({{sphere(), 2}, {poincare(), 1}, {lorentz(), 2}})}) {
    const Tensor x = random_points(*m, 6, 5, 2, test_random(), f64);
    const Tensor v = Tensor::normal(x.shape(), 1, test_random(), f64);
    const Tensor ambient = m->ambient_vector(x, v);
    CHECK_CLOSE(ambient, (m->ambient(m->exp(x, step * v)) - m->ambient(m->exp(x, -step * v))) / (2 * step),
                1e-6);
    CHECK_CLOSE(m->from_ambient_vector(x, ambient), v, 1e-12);
  }
}

}  // namespace
}  // namespace horo::testing
