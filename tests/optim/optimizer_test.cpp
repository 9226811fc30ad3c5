#include <horo/framework/geometry/limits.hpp>
#include <horo/framework/tensor/buffer.hpp>

#include "support/testing.hpp"

namespace horo::testing {
namespace {

std::unique_ptr<Optimizer> optimizer_for(const std::string& yaml, std::vector<Parameter> parameters) {
  return registry().make<OptimizerKind>(registry().parse<OptimizerKind>(yaml), std::move(parameters));
}

void step_on(Optimizer& optimizer, const std::function<Tensor()>& loss) {
  Tape tape;
  tape.backward(loss());
  optimizer.step();
}

TEST_CASE("optimizers follow 50-digit paths, densely and by sparse rows") {
  const bool sparse = GENERATE(false, true);
  for (const ReferenceCase& row : reference_table("optimisers")) {
    const std::string& method = row.cells.at("method");
    if (row.cells.at("model") == "ball_retract") continue;  // Horo always steps by the exponential map.
    CAPTURE(row.cells.at("model"), method, sparse);
    const ManifoldPtr manifold =
        make_manifold(row.cells.at("model") == "lorentz" ? "lorentz" : "poincare", row.number("c"));
    const Tensor x = row.matrix("start", 3).on(manifold).track();
    const std::string rule = method == "sgd" || method == "momentum"
                                 ? fmt::format("type: sgd, momentum: {}", row.number("beta1"))
                                 : fmt::format("type: adam, beta1: {}, beta2: {}, amsgrad: {}",
                                               row.number("beta1"), row.number("beta2"), method == "amsgrad");
    const auto optimizer = optimizer_for(fmt::format("{{{}, lr: {}}}", rule, row.number("lr")), {{"x", x}});
    for (Index step = 0; step < 10; ++step) {
      step_on(*optimizer, [&] {
        return sum(manifold->squared_distance(sparse ? gather_rows(x, std::vector<Index>{0}) : x,
                                              row.matrix("targets", 3))) /
               2;
      });
      CHECK_CLOSE(x, slice(row.matrix("path", 3), 0, step, step + 1), 1e-9);
    }
  }
}

TEST_CASE("on flat parameters they are the ordinary optimizers") {
  // Three steps of torch.optim on the loss sum(x⁴), from (1, -2).
  const auto [settings, want] = GENERATE(table<std::string, std::vector<double>>({
      {"{type: sgd, lr: 0.01, momentum: 0.9, weight_decay: 0.5}", {0.7716219272675929, -0.6645298378742261}},
      {"{type: adam, lr: 0.1, weight_decay: 0.5}", {0.7065699834290449, -1.702500600081265}},
      {"{type: adamw, lr: 0.1, weight_decay: 0.5}", {0.5861532073300598, -1.4367549080474586}},
      {"{type: adam, lr: 0.3, beta2: 0.5, amsgrad: true}", {0.28158135492752223, -1.1566276396936976}},
  }));
  CAPTURE(settings);
  for (const ManifoldPtr& manifold : {ManifoldPtr(), euclidean()}) {
    const Tensor x = vector_of({1, -2}).on(manifold).track();
    const auto optimizer = optimizer_for(settings, {{"x", x}});
    for (int step = 0; step < 3; ++step) step_on(*optimizer, [&] { return sum(pow(x, 4)); });
    CHECK_CLOSE(x, want, 1e-14);
  }
}

TEST_CASE("Adam's first step has the length of the rate, whatever other parameters exist") {
  const Tensor x = Tensor::zeros({2, 2}, f64).on(poincare()).track();
  const Tensor other = vector_of({1}).track();
  const auto adam = optimizer_for("{type: adam, lr: 0.1}", {{"other", other}, {"x", x}});
  step_on(*adam, [&] { return sum(x * Tensor({2, 2}, {3, 4, 500, 0})) + 1e6 * sum(other); });
  CHECK_CLOSE(slice(x, 0, 0, 1), Tensor({1, 2}, {-0.029975, -0.039967}), 1e-5);
}

TEST_CASE("weight decay moves a point along its geodesic to the origin") {
  const ManifoldPtr manifold = make_manifold(GENERATE("euclidean", "poincare", "lorentz"));
  const Tensor x = manifold->from_tangent(vector_of({1.2, 1.6})).track();
  const auto optimizer = optimizer_for(
      fmt::format("{{type: {}, lr: 0.1, weight_decay: 0.1}}", GENERATE("sgd", "adamw")), {{"x", x}});
  step_on(*optimizer, [&] { return 0 * sum(x); });
  CHECK_CLOSE(manifold->to_tangent(x), vector_of({1.188, 1.584}), 1e-14);
}

TEST_CASE("clipping limits the Riemannian norm of all gradients together") {
  const ManifoldPtr ball = poincare();
  const Tensor start = vector_of({0.9, 0});
  const Tensor x = start.clone().on(ball).track();
  const Tensor w = vector_of({0}).track();
  const auto sgd = optimizer_for("{type: sgd, lr: 1, clip: 0.5}", {{"x", x}, {"w", w}});
  step_on(*sgd, [&] { return 3 * ball->radius(x) + 4 * sum(w); });
  CHECK_CLOSE(ball->distance(x, start), Tensor::scalar(0.3), 1e-14);
  CHECK_CLOSE(w, vector_of({-0.4}), 1e-14);
}

TEST_CASE("a sparse step leaves other rows alone, and makes nothing of the table's size") {
  const ManifoldPtr ball = poincare();
  const auto row_after_steps = [&](Index rows) {
    const Tensor table = Tensor::full({rows, 3}, 0.1, f64).on(ball).track();
    const auto adam = optimizer_for("{type: adam, lr: 0.1, weight_decay: 0.1}", {{"table", table}});
    const std::size_t before = Buffer::system_allocations();
    for (const Index row : {1, 2, 1})
      step_on(*adam, [&] { return sum(ball->radius(gather_rows(table, std::vector{row}))); });
    const std::size_t allocations = Buffer::system_allocations() - before;
    CHECK(table.at(0) == 0.1);
    return std::pair{table.at(3), allocations};
  };
  const double in_small_table = row_after_steps(3).first;
  CHECK(in_small_table < 0.1);
  CHECK(row_after_steps(150'003) == std::pair{in_small_table, std::size_t{0}});
}

TEST_CASE("a learned curvature stays positive, and reaching its bound is reported") {
  const ManifoldPtr ball = poincare(0.5, Curvature::learned);
  const auto adam = optimizer_for("{type: adam, lr: 0.1, beta2: 0.5}", with_curvature({}, ball));
  step_on(*adam, [&] { return ball->curvature() * 1; });
  CHECK(std::abs(ball->c() - 0.5 * std::exp(-0.1)) < 1e-8);
  CHECK(!ball->health().curvature_hit_bound);
  for (int step = 0; step < 1000; ++step) step_on(*adam, [&] { return ball->curvature() * 1; });
  CHECK(ball->c() == limits::smallest_learned_curvature);
  CHECK(ball->health().curvature_hit_bound);
}

TEST_CASE("a point stays inside the ball while a learned c shrinks it") {
  const ManifoldPtr ball = poincare(1, Curvature::learned);
  const Tensor x = vector_of({0.9, 0}).on(ball).track();
  const auto sgd = optimizer_for("{type: sgd, lr: 0.02}", with_curvature({{"x", x}}, ball));
  for (int step = 0; step < 200; ++step) step_on(*sgd, [&] { return square(ball->curvature() - 4); });
  CHECK(std::abs(ball->c() - 4) < 1e-9);
  CHECK_CLOSE(x, vector_of({0.45, 0}), 1e-9);
}

TEST_CASE("the curvature's step accounts for the rescaling of its points") {
  // √c·radius does not change when c does, so the loss gives c no reason to move.
  const ManifoldPtr manifold = make_manifold(GENERATE("poincare", "lorentz"), 2, Curvature::learned);
  const Tensor x = vector_of({0.5, 0.1}).on(manifold).track();
  const auto sgd = optimizer_for("{type: sgd, lr: 0.1}", with_curvature({{"x", x}}, manifold));
  step_on(*sgd, [&] { return sqrt(manifold->curvature()) * manifold->radius(x); });
  CHECK(std::abs(manifold->c() - 2) < 1e-14);
}

TEST_CASE("a gradient that is not finite names its parameter, and changes nothing") {
  const Tensor good = vector_of({1}).track();
  const Tensor bad = vector_of({0}).track();
  const auto sgd = optimizer_for("sgd", {{"good", good}, {"bad", bad}});
  CHECK_HAS(error_of<NumericalError>([&] { step_on(*sgd, [&] { return sum(good + sqrt(bad)); }); }),
            "the gradient of bad is not finite");
  CHECK(good.item() == 1);
}

TEST_CASE("schedules") {
  const auto factor = [](const std::string& yaml, double epochs_done) {
    return Tensor::scalar(
        registry().make<ScheduleKind>(registry().parse<ScheduleKind>(yaml), 12)(epochs_done));
  };
  CHECK(factor("constant", 7).item() == 1);
  CHECK_CLOSE(factor("cosine", 4), Tensor::scalar(0.75), 1e-15);
  CHECK_CLOSE(factor("{type: linear, floor: 0.2}", 6), Tensor::scalar(0.6), 1e-15);
  CHECK_CLOSE(factor("{type: linear, epochs: 2, floor: 0.2}", 6), Tensor::scalar(0.2), 1e-15);
  CHECK(factor("{type: exponential, half_life: 3}", 6).item() == 0.25);
  CHECK(factor("{type: exponential, half_life: 3, cooldown: 0.5}", 9).item() == 0.125 / 2);
  CHECK(factor("{type: step, every: 4}", 7.9).item() == 0.5);
  CHECK(factor("{type: constant, warmup: 2}", 0.5).item() == 0.25);
}

TEST_CASE("points that are not trained follow a learned curvature, and count in its gradient") {
  const auto after_steps = [](bool is_listed) {
    const ManifoldPtr ball = poincare(1, Curvature::learned);
    Random random(3);
    EmbeddingTable table(LayerContext{{1}, ball, f64, &random}, 3, 2, 2.0);
    const Tensor points = table.parameters().front().value;
    const Tensor start = points.clone().on(nullptr);
    // At so small a rate, listed points do not move.
    Sgd sgd(with_curvature(is_listed ? table.parameters() : std::vector<Parameter>(), ball),
            {.lr = 1e-300, .curvature_lr = 0.1});
    for (int step = 0; step < 5; ++step) {
      Tape tape;
      tape.backward(sum(ball->radius(points)));
      sgd.step();
    }
    CHECK_CLOSE(points.on(nullptr) * std::sqrt(ball->c()), start, 1e-12);
    return ball->c();
  };
  CHECK(after_steps(false) > 1.5);
  CHECK(after_steps(false) == Approx(after_steps(true)).epsilon(1e-10));
}

TEST_CASE("parameters of one name are not saved over each other") {
  const Adam adam({{"w", vector_of({1}).track()}, {"w", vector_of({2}).track()}}, {});
  CHECK_REFUSED(adam.save(), "two parameters named 'w'");
  const auto [name, value, curvature_of] = Parameter{"w", vector_of({1})};
  CHECK(name == "w");
}

}  // namespace
}  // namespace horo::testing
