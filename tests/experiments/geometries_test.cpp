#include "support/testing.hpp"

namespace horo::testing {
namespace {

const std::string three_factors =
    "geometry={type: product, learn_c: true, factors: [{type: poincare, dim: 4}, {type: sphere, dim: 4}, "
    "{type: euclidean, dim: 2}]}";

// As a layer for release 0.1.0 may be written: it takes whatever is not hyperbolic for flat.
class AssumesHyperbolic : public Layer {
 public:
  explicit AssumesHyperbolic(const LayerContext& context) : Layer(context) { takes_points(); }
  Tensor forward(const Tensor& x, const Pass& /*pass*/) override {
    return input().manifold->c() > 0 ? input().manifold->add(x, x) : (2 * x).on(input().manifold);
  }
};

TEST_CASE("models learn in each new geometry, and their runs open again", "[learns]") {
  const std::string geometry = GENERATE(as<std::string>(), "geometry.type=sphere",
                                        "geometry={type: stereographic, k: 0, learn_c: true}", three_factors);
  INFO(geometry);
  const Scratch scratch;
  const auto run = [&](const std::string& starter, const std::string& epochs) {
    const RunResult result =
        completed_run(scratch / starter, {starter, geometry, "train.epochs=" + epochs, "baselines=false"});
    const Session session = Session::load(scratch / starter);
    const Tensor points = session.embedding().values;
    CHECK(points.manifold()->description() == session.model().manifold->description());
    CHECK(session.evaluate().at(result.headline) == Approx(result.metrics.at(result.headline)).epsilon(1e-4));
    return result.metrics;
  };
  CHECK(run("classifier", "15").at("test_accuracy") > 0.93);
  CHECK(run("vae", "15").at("test_elbo") > -27);
  CHECK(run("graph", "100").at("test_auc") > 0.9);
  CHECK(run("network", "20").at("test_auc") > 0.9);
}

TEST_CASE("a product's dims settle model.dim, or share it") {
  const auto dims_of = [](const std::vector<std::string>& settings) {
    const Options experiment = load_experiment("classifier", settings, registry());
    std::vector<Index> dims{experiment.section("model").integer("dim")};
    for (const Options& factor : experiment.section("geometry").sections("factors"))
      dims.push_back(factor.integer("dim"));
    return dims;
  };
  CHECK(dims_of({three_factors}) == std::vector<Index>{10, 4, 4, 2});
  CHECK(dims_of({"geometry.type=product", "model.dim=7"}) == std::vector<Index>{7, 4, 3});
  CHECK(dims_of({"geometry={type: product, factors: [{type: sphere, dim: 2}, poincare]}"}) ==
        std::vector<Index>{64, 2, 62});
  CHECK_REFUSED(dims_of({three_factors, "model.dim=8"}),
                "model.dim: received 8, expected 10 for geometry.factors");
}

TEST_CASE("a map gets a large sphere, unless the user gives k") {
  const auto k_of = [](const std::vector<std::string>& settings) {
    return load_experiment("map", settings, registry()).section("geometry").number("k");
  };
  CHECK(k_of({"geometry.type=sphere"}) == 0.01);
  CHECK(k_of({"geometry.type=sphere", "geometry.k=1"}) == 1);
  const Scratch scratch;
  CHECK(completed_run(scratch / "run", {"map", "geometry.type=sphere", "train.epochs=100", "baselines=false"})
            .metrics.at("neighbours_kept") > 0.5);
}

TEST_CASE("a layer that reads c is refused wherever the curvature may not be negative") {
  Registry extended = standard_registry();
  extended.add<LayerKind>("assumes", "", {}, [](const Options&, const LayerContext& context) {
    return std::make_unique<AssumesHyperbolic>(context);
  });
  const auto error_in = [&](const std::string& geometry) {
    return error_of([&] {
      Session("classifier",
              {geometry, "model.layers=[exp_map, assumes, mlr]", "train.epochs=1", "baselines=false"},
              extended)
          .fit();
    });
  };
  CHECK_HAS(error_in("geometry.type=sphere"),
            "(assumes): received the sphere with k = 1, expected a curvature -c below 0");
  CHECK_HAS(error_in("geometry={type: stereographic, learn_c: true}"), "expected a curvature -c below 0");
  CHECK_HAS(error_in("geometry.type=product"), "expected one with a constant curvature");
  CHECK(error_in("geometry.type=stereographic") == "(no error)");
}

TEST_CASE("auto ends as the run that it chose would have, and keeps its choice on resuming") {
  const Scratch scratch;
  const RunResult chosen =
      completed_run(scratch / "auto",
                    {"classifier", "geometry.type=auto", "train.epochs=4", "model.dim=6", "baselines=false"});
  REQUIRE(chosen.search);
  CHECK(chosen.search->metric == "val_accuracy");
  CHECK(chosen.search->candidates.size() == 8);
  CHECK(chosen.search->margin == chosen.search->candidates[0].score - chosen.search->candidates[1].score);
  const RunResult again = completed_run(scratch / "again", {scratch / "auto/config.yaml"});
  CHECK(!again.search);
  CHECK(again.metrics == chosen.metrics);
  REQUIRE(horo_command({"resume", scratch / "auto", "train.epochs=5"}).status == 0);
  CHECK(RunResult::read(scratch / "auto/result.json").search->text == chosen.search->text);
}

TEST_CASE("auto leaves out what the layers refuse, and is refused where it has nothing to judge by") {
  const Scratch scratch;
  const RunResult result =
      completed_run(scratch / "run", {"classifier", "geometry.type=auto", "train.epochs=1", "baselines=false",
                                      "model.layers=[exp_map, fully_connected, mlr]"});
  CHECK(result.search->candidates.size() == 2);
  CHECK_HAS(listed(result.input, 100), "leaves out sphere 64");
  CHECK_HAS(horo_command({"run", "hierarchy", "geometry.type=auto"}).err,
            "auto serves classifier, regressor");
  CHECK_HAS(horo_command({"run", "classifier", "geometry.type=auto", "data.validation=0"}).err,
            "no validation data");
}

TEST_CASE("a comparison takes any geometry as an arm, and searches its own curvatures") {
  const Plan plan = make_plan(
      {.experiment = "classifier",
       .vary =
           {"geometry=[euclidean, sphere, product, auto, {type: product, factors: [euclidean, lorentz]}]"}},
      registry(), {});
  REQUIRE(plan.arms.size() == 5);
  CHECK_HAS(settings_text(plan.arms[1].trials[0].tuned), "geometry.k=0.1");
  CHECK_HAS(settings_text(plan.arms[2].trials[0].tuned),
            "geometry.factors.0.c=0.1, geometry.factors.1.k=0.1");
  CHECK_HAS(settings_text(plan.arms[3].trials[0].tuned), "geometry.c=0.1");
  CHECK_HAS(settings_text(plan.arms[4].trials[0].tuned), "geometry.factors.1.c=0.1");
}

}  // namespace
}  // namespace horo::testing
