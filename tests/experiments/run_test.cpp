#include <csignal>

#include <horo/experiments/runs/run_folder.hpp>

#include "support/testing.hpp"

namespace horo::testing {
namespace {

// A small network with every kind of state: dropout, batch norm, Adam, a schedule and a learned c.
std::vector<std::string> small_run(const std::string& folder, const std::vector<std::string>& more) {
  std::vector<std::string> arguments{"run",
                                     "classifier",
                                     "--out",
                                     folder,
                                     "geometry.learn_c=true",
                                     "geometry.c=0.5",
                                     "model.dim=6",
                                     "model.layers=[linear, batch_norm, dropout, exp_map, mobius_linear]",
                                     "train.batch_size=256"};
  arguments.insert(arguments.end(), more.begin(), more.end());
  return arguments;
}

void check_same_run(const RunFolder& a, const RunFolder& b) {
  CHECK((read_file(a.checkpoint()) == read_file(b.checkpoint())));
  CHECK((read_file(a.embedding()) == read_file(b.embedding())));
  CHECK(read_file(a.history()) == read_file(b.history()));
  CHECK(RunResult::read(a.result()).metrics == RunResult::read(b.result()).metrics);
}

// Passes its input on, and calls `action` at the given training step.
Registry with_tripwire(int step, const std::function<Tensor(const Tensor&)>& action) {
  Registry extended = standard_registry();
  extended.add<LayerKind>("tripwire", "", {}, [=](const Options&, const LayerContext& context) {
    // It trips on the same rows again, as a real fault does when the GPU's steps are taken again.
    return layer_calling(context,
                         [action, left = step, tripping = std::vector<double>()](const Tensor& x) mutable {
                           if (--left == 0) tripping = x.to_vector();
                           return x.to_vector() == tripping ? action(x) : x;
                         });
  });
  return extended;
}

TEST_CASE("a run fills its folder, and its config.yaml repeats it") {
  const Scratch scratch;
  const RunFolder run{scratch / "run"};
  const Outcome outcome = horo_command(small_run(run.path, {"train.epochs=3", "geometry.type=lorentz"}));
  REQUIRE(outcome.status == 0);
  CHECK_HAS(outcome.out, "Results are in " + run.path.string());
  CHECK_HAS(outcome.err, "epoch 3/3");

  const RunResult result = RunResult::read(run.result());
  CHECK(result.status == "completed");
  CHECK(result.geometry == "lorentz");
  CHECK(result.largest_radius > 0);
  const History history = History::from_csv(read_file(run.history()), "history");
  CHECK(history.epochs.size() == 3);
  CHECK(history.epochs.at(0).at("c") == 0.5);
  const auto points = cells_of(read_file(run.embedding()));
  CHECK(points.size() == 1 + 1797);
  CHECK(points[0] == std::vector<std::string>{"name", "x0", "x1", "x2", "x3", "x4", "x5", "x6"});

  const Outcome again = horo_command({"run", run.config(), "--out", scratch / "again", "--quiet"});
  REQUIRE(again.err == "warning: " + result.warnings.at(0) + "\n");
  CHECK_HAS(again.err, "beats the model on test_accuracy");
  check_same_run(run, {scratch / "again"});
  std::filesystem::rename(run.path, scratch / "moved");
  CHECK(horo_command({"eval", scratch / "moved"}).out == to_json(result.metrics));
}

TEST_CASE("a resumed run has the bits of an unbroken one") {
  const Scratch scratch;
  REQUIRE(horo_command(small_run(scratch / "whole", {"train.epochs=5"})).status == 0);
  REQUIRE(horo_command(small_run(scratch / "parts", {"train.epochs=2"})).status == 0);
  REQUIRE(horo_command({"resume", scratch / "parts", "train.epochs=5"}).status == 0);
  check_same_run({scratch / "whole"}, {scratch / "parts"});
}

TEST_CASE("Ctrl-C saves, gives status 130, and loses no bits") {
  const Scratch scratch;
  const std::vector<std::string> settings{"train.epochs=3", "model.layers=[tripwire, dropout, exp_map]"};
  const Registry calm = with_tripwire(0, {});
  const Registry interrupting =
      with_tripwire(7, [](const Tensor& x) { return std::raise(SIGINT) == 0 ? x : Tensor(); });
  REQUIRE(horo_command(small_run(scratch / "whole", settings), calm).status == 0);
  const Outcome outcome = horo_command(small_run(scratch / "it's cut", settings), interrupting);
  CHECK(outcome.status == 130);
  CHECK_HAS(outcome.err, "it'\\''s cut'");
  CHECK(RunResult::read(scratch / "it's cut/result.json").epochs == 1);
  REQUIRE(horo_command({"resume", scratch / "it's cut"}, calm).status == 0);
  check_same_run({scratch / "whole"}, {scratch / "it's cut"});
}

TEST_CASE("a NaN stops the run, names the step and the layer, and leaves the last good checkpoint") {
  const Scratch scratch;
  const Registry failing = with_tripwire(7, [](const Tensor& x) { return x * NAN; });
  const Outcome outcome = horo_command(
      small_run(scratch / "run", {"model.layers=[exp_map, {type: tangent, layers: [tripwire, relu]}]"}),
      failing);
  CHECK(outcome.status == 1);
  CHECK_HAS(outcome.err, "epoch 2, step 7");
  CHECK_HAS(outcome.err, "model.layers.1.layers.0 (tripwire) gave NaN");
  CHECK(RunResult::read(scratch / "run/result.json").status == "failed");
  CHECK(SavedRun(scratch / "run", failing).evaluate().at("val_loss") < std::log(10));
}

TEST_CASE("a rate of a million stops the run in every geometry") {
  const Scratch scratch;
  const std::string geometry = GENERATE("euclidean", "poincare", "lorentz");
  const Outcome outcome = horo_command(
      {"run", "classifier", "optimizer.lr=1e6", "geometry.type=" + geometry, "--out", scratch / "run"});
  CHECK(outcome.status == 1);
  CHECK_HAS(outcome.err, "epoch 1, step ");
  CHECK_HAS(outcome.err, "layers.1");
  CHECK_HAS(outcome.err, "lower optimizer.lr");
}

TEST_CASE("early stopping reports the best epoch's parameters") {
  const Scratch scratch;
  REQUIRE(horo_command(small_run(scratch / "run",
                                 {"train.patience=1", "train.monitor=val_accuracy", "optimizer.lr=0.2"}))
              .status == 0);
  const RunResult result = RunResult::read(scratch / "run/result.json");
  const History history = History::from_csv(read_file(scratch / "run/history.csv"), "history");
  REQUIRE(result.best_epoch == result.epochs - 1);
  CHECK(result.metrics.at("val_loss") == history.epochs.at(result.best_epoch - 1).at("val_loss"));
  CHECK(result.metrics.at("val_accuracy") >= history.epochs.back().at("val_accuracy"));
}

TEST_CASE("a fixed c keeps its bits through decay, saving and loading") {
  const Scratch scratch;
  REQUIRE(
      horo_command(small_run(scratch / "run", {"geometry.learn_c=false", "geometry.c=0.1", "train.epochs=1"}))
          .status == 0);
  CHECK(SavedRun(scratch / "run", registry()).model().manifold->c() == 0.1);
}

TEST_CASE("a run is protected from being overwritten, or continued with other settings or data") {
  const Scratch scratch;
  const std::string run = scratch / "run";
  const std::string table = scratch.write("t.csv", "x,kind\n1,a\n2,a\n3,a\n4,b\n5,b\n6,b\n");
  const std::vector<std::string> settings{"data.path=" + table, "train.epochs=2"};
  REQUIRE(horo_command(small_run(run, settings)).status == 0);
  CHECK_HAS(horo_command(small_run(run, settings)).err, "--force");
  const std::string notes = scratch.write("run/notes.txt", "mine");
  CHECK(horo_command(small_run(run, {settings[0], settings[1], "--force"})).status == 0);
  CHECK(read_file(notes) == "mine");
  {
    const FolderLock other_process(run);
    CHECK_HAS(horo_command({"resume", run}).err, "being written by another Horo process");
  }
  CHECK_HAS(horo_command({"resume", run, "model.dim=7"}).err, "model.dim: received '7', expected '6'");
  CHECK_HAS(horo_command({"resume", run, "train.epochs=1"}).err, "expected at least the 2 that are done");

  scratch.write("t.csv", "x,kind\n1,a\n2,a\n3,a\n4,b\n5,b\n7,b\n");
  CHECK_HAS(horo_command({"resume", run, "train.epochs=3"}).err, "the data has changed");
  CHECK_HAS(horo_command({"eval", run, "data.path=" + table}).out, "test_accuracy");
  std::filesystem::resize_file(scratch / "run/checkpoint.safetensors", 5000);
  const Outcome damaged = horo_command({"resume", run});
  CHECK(damaged.status == 2);
  CHECK_HAS(damaged.err, "damaged or cut off");
}

}  // namespace
}  // namespace horo::testing
