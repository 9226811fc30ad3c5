// Whole runs on the second device, beside the CPU's. These go through the registry, so that what is added to
// it is tested there too.
#include <fmt/ranges.h>

#include <horo/framework/device/queue.hpp>

#include "support/testing.hpp"

namespace horo::testing {
namespace {

struct Trained {
  RunResult result;
  History history;
  Tensor embedding;
  Index replays;
};

Trained trained_on(Device device, const std::string& starter, const std::vector<std::string>& settings) {
  const DeviceScope scope(device);
  const Index replays_before = kernels::Queue::get().counts().replays;
  Session session(starter, settings);
  const RunResult result = session.fit();
  return {result, session.history(), session.embedding().values,
          kernels::Queue::get().counts().replays - replays_before};
}

void check_close(const Metrics& got, const Metrics& want, double tolerance) {
  REQUIRE(got.size() == want.size());
  for (const auto& [name, value] : want) {
    INFO(name);
    CHECK(got.at(name) == Approx(value).epsilon(tolerance).margin(tolerance));
  }
}

// Work that fell back to the CPU would add a warning.
Trained check_same_on_both(const std::string& starter, std::vector<std::string> settings) {
  constexpr double tolerance = 1e-7;
  INFO(starter << " " << fmt::format("{}", fmt::join(settings, " ")));
  settings.insert(settings.begin(), {"precision=float64", "train.epochs=2", "baselines=false"});
  const Trained want = trained_on(Device::cpu, starter, settings);
  Trained got = trained_on(Device::cuda, starter, settings);
  CHECK(got.result.device == "cuda");
  CHECK(got.result.warnings == want.result.warnings);
  CHECK(got.result.clamped_points == want.result.clamped_points);
  check_close(got.history.epochs.back(), want.history.epochs.back(), tolerance);
  check_close(got.result.metrics, want.result.metrics, tolerance);
  CHECK_CLOSE(got.embedding, want.embedding, tolerance);
  return got;
}

// For the starters whose data is large, or comes from a package.
std::vector<std::string> small_data_for(const std::string& starter) {
  const std::string data = source_file("experiments/data/").string();
  if (starter.starts_with("fashion"))
    return {"data.path=" + data + "digits.csv", "data.label=digit", "data.image=[8, 8]"};
  if (starter == "wordnet_nouns") return {"data.type=hierarchy", "data.path=" + data + "mammals.tsv"};
  if (starter == "distances") return {"model.steps=3", "model.dim=6"};
  if (starter == "noisy_prefix") return {"data.rows=2000"};
  return {};
}

TEST_CASE("every starter trains on the device with the CPU's results", "[device]") {
  for (const ShippedExperiment& starter : shipped_experiments())
    check_same_on_both(starter.name, small_data_for(starter.name));
}

TEST_CASE("every optimizer trains in every geometry on the device, in steps that are replayed",
          "[device][lanes]") {
  for (const std::string& geometry : registry().names(GeometryKind::name)) {
    if (geometry == searched_geometry) continue;
    for (const std::string& optimizer : registry().names(OptimizerKind::name)) {
      const Trained run = check_same_on_both(
          "classifier", {"geometry.type=" + geometry, "geometry.learn_c=true", "optimizer.type=" + optimizer,
                         "optimizer.clip=0.5", "optimizer.weight_decay=0.01", "model.dim=12",
                         "train.epochs=1", "data.test=0.5"});
      CHECK(run.replays >= 6);
    }
  }
}

TEST_CASE("the fused trainer's losses and scorers give the CPU's results", "[device][lanes]") {
  const Scratch scratch;
  std::string edges;
  for (int node = 1; node < 60; ++node) edges += fmt::format("{},{}\n", node, (node - 1) / 3);
  const std::string path = "data.path=" + scratch.write("tree.csv", edges);
  for (std::vector<std::string> settings : std::vector<std::vector<std::string>>{
           {"model.dim=40", "model.negatives=50", "geometry.type=lorentz"},
           {"model.loss=fermi_dirac", "model.power=2", "model.two_step=0.3", "optimizer.lr=0.01"},
           {"geometry.type=euclidean", "model.scorer=inner_product", "model.burn_in=1"},
           {"geometry.type=sphere"},
           {"geometry={type: product, factors: [{type: lorentz, dim: 9}, sphere, euclidean]}",
            "model.dim=14"},
           {"model.fused=false"}}) {
    settings.insert(settings.end(), {path, "model.start=random"});
    check_same_on_both("hierarchy", settings);
  }
}

TEST_CASE("at too high a rate, the fused trainer clamps points or refuses the move, as on the CPU",
          "[device]") {
  CHECK(trained_on(Device::cuda, "network", {"optimizer.lr=3", "train.epochs=1", "baselines=false"})
            .result.clamped_points > 0);
  const DeviceScope scope(Device::cuda);
  Session session("network", {"optimizer.lr=1000"});
  CHECK_HAS(error_of<NumericalError>([&] { session.fit(); }), "a point would move across the whole");
  CHECK(session.result().clamped_points == 0);
}

TEST_CASE("the VAE's and DLME's options give the CPU's results", "[device]") {
  for (const std::string& latent : registry().names(LatentKind::name))
    check_same_on_both("vae",
                       {"model.latent=" + latent, "train.epochs=1",
                        latent == "spherical_cauchy" ? "geometry.type=product" : "geometry.type=poincare"});
  check_same_on_both("vae", {"geometry={type: stereographic, k: 0.5, learn_c: true}", "train.epochs=1"});
  check_same_on_both("vae",
                     {"model.prior=mixture", "model.likelihood=gaussian", "model.dim=3", "train.epochs=1"});
  check_same_on_both("dlme",
                     {"model.loss=published", "model.noise=0.1", "geometry.type=lorentz", "train.epochs=1"});
  check_same_on_both("dlme", {"model.loss=contrastive", "model.shift=1", "model.crop=0.2", "model.flip=true",
                              "train.epochs=1"});
}

TEST_CASE("a large graph trains without locks, and as well as on the CPU", "[device]") {
  const Scratch scratch;
  std::string edges;
  for (int node = 1; node < 4200; ++node) edges += fmt::format("{},{}\n", node, (node - 1) / 8);
  const std::vector<std::string> settings{"data.path=" + scratch.write("tree.csv", edges), "train.epochs=5",
                                          "model.start=random", "baselines=false"};
  const RunResult got = trained_on(Device::cuda, "hierarchy", settings).result;
  CHECK(got.lock_free);
  CHECK(got.metrics.at("map") >
        trained_on(Device::cpu, "hierarchy", settings).result.metrics.at("map") - 0.05);
}

TEST_CASE("a seed repeats on the device, and a run of either device resumes on the other", "[device]") {
  const Scratch scratch;
  const auto run = [&](const std::string& name, const std::string& device, const std::string& epochs) {
    return completed_run(scratch / name, {"vae", "train.epochs=" + epochs, "train.schedule=constant",
                                          "baselines=false", "--device", device});
  };
  const RunResult whole = run("whole", "cuda", "2");
  CHECK(whole.gpu == describe(Device::cuda));
  CHECK(run("again", "cuda", "2").metrics == whole.metrics);
  for (const auto& [first, second] : {std::pair{"cpu", "cuda"}, {"cuda", "cpu"}}) {
    run("parts", first, "1");
    REQUIRE(horo_command({"resume", scratch / "parts", "train.epochs=2", "--device", second}).status == 0);
    const RunResult resumed = RunResult::read(scratch / "parts/result.json");
    CHECK(resumed.device == second);
    CHECK(resumed.metrics.at("test_elbo") == Approx(whole.metrics.at("test_elbo")).epsilon(1e-3));
  }
}

}  // namespace
}  // namespace horo::testing
