#include "support/testing.hpp"

namespace horo::testing {
namespace {

TEST_CASE("a shipped experiment keeps the data settings that it gives beside another type") {
  CHECK(load_experiment("grid", {}, registry()).section("data").text("shape") == "grid");
}

TEST_CASE("extends and overrides merge key by key, with paths relative to their source") {
  const Scratch scratch;
  scratch.write("base/base.yaml",
                "extends: classifier\ndata: {path: cells.csv, label: kind}\noptimizer: {beta1: 0.5}\n");
  const std::string file =
      scratch.write("child.yaml", "extends: base/base.yaml\ngeometry: lorentz\ntrain: {epochs: 2}\n");
  const Options experiment = load_experiment(
      file, {"model.layers[1].dim=7", "model.layers.3.bias=false", "data.test_path=t #1.csv"}, registry());
  CHECK(experiment.section("geometry").text("type") == "lorentz");
  CHECK(experiment.section("data").text("path") == scratch / "base/cells.csv");
  CHECK(experiment.section("data").path("test_path") == std::filesystem::current_path() / "t #1.csv");
  CHECK(experiment.section("train").integer("epochs") == 2);
  CHECK(experiment.section("optimizer").text("type") == "adamw");
  const std::vector<Options> layers = experiment.section("model").sections("layers");
  CHECK(layers.at(1).integer("dim") == 7);
  CHECK(!layers.at(3).flag("bias"));

  CHECK(load_experiment(file, {"data.path=other.csv"}, registry()).section("data").text("label") == "kind");
  const Options sgd = load_experiment(file, {"optimizer.type=sgd"}, registry()).section("optimizer");
  CHECK(sgd.number("lr") == experiment.section("optimizer").number("lr"));
  CHECK_REFUSED(load_experiment(file, {"optimizer.type=sgd", "optimizer.beta1=0.1"}, registry()),
                "optimizer.beta1: unknown key");
  CHECK_REFUSED(load_experiment(file, {"model.layers.9.dim=1"}, registry()), "as an index into a list");
}

TEST_CASE("setting data.path leaves nothing of the shipped data's settings behind") {
  const Options plain = registry().parse<DataKind>("{type: table, path: /mine.csv}");
  for (const char* name : {"classifier", "fashion_classifier"}) {
    CHECK(to_yaml(load_experiment(name, {"data.path=/mine.csv"}, registry()).section("data").config()) ==
          to_yaml(plain.config()));
  }
}

TEST_CASE("an experiment that is missing or extends itself is refused") {
  const Scratch scratch;
  scratch.write("b.yaml", "extends: a.yaml\n");
  CHECK_REFUSED(read_experiment(scratch.write("a.yaml", "extends: b.yaml\n")), "leads back to itself");
  CHECK_REFUSED(read_experiment("clasifier"), "Did you mean 'classifier'?");
  CHECK_REFUSED(read_experiment(scratch.write("empty.yaml", "")), "received an empty file");
}

TEST_CASE("every shipped experiment is valid, and is listed with a summary") {
  REQUIRE(shipped_experiments().size() >= 2);
  for (const ShippedExperiment& shipped : shipped_experiments()) {
    CHECK_NOTHROW(load_experiment(shipped.name, {}, registry()));
    CHECK(shipped.summary.ends_with('.'));
    CHECK_HAS(horo_command({"list", "experiments"}).out, shipped.summary);
  }
}

TEST_CASE("a missing data set names its package") {
  const Scratch scratch;
  const Outcome outcome =
      horo_command({"run", "fashion_classifier", "data.labels=/nowhere/labels.gz", "--out", scratch / "run"});
  CHECK(outcome.status == 2);
  CHECK_HAS(outcome.err, "apt-get install dataset-fashion-mnist");
  CHECK(!exists(Path(scratch / "run")));
}

TEST_CASE("describe gives each option's type, default and meaning") {
  CHECK_HAS(horo_command({"describe", "dropout"}).out,
            "rate: a number from 0 and below 1; default 0.1\n      The fraction");
  CHECK_HAS(horo_command({"describe", "train"}).out, "train.batch_size");
  CHECK_HAS(horo_command({"describe", "adamm"}).err, "Did you mean 'adam'?");
  CHECK(horo_command({"list", "nonsense"}).status == 2);
}

TEST_CASE("the reference in the docs is what `horo list --markdown` prints") {
  CHECK(read_file(source_file("docs/reference.md")) == horo_command({"list", "--markdown"}).out);
}

TEST_CASE("mistakes on the command line give status 2") {
  for (const std::vector<std::string>& arguments :
       std::vector<std::vector<std::string>>{{},
                                             {"rnu"},
                                             {"run"},
                                             {"run", "classifier", "--threads", "0"},
                                             {"run", "classifier", "epochs"},
                                             {"run", "classifier", "geometry.c=-1"},
                                             {"run", "classifier", "train.monitor=test_accuracy"},
                                             {"eval", "/nowhere"}}) {
    CAPTURE(arguments);
    const Outcome outcome = horo_command(arguments);
    CHECK(outcome.status == 2);
    CHECK(outcome.out.empty());
    CHECK(!outcome.err.empty());
  }
}

TEST_CASE("a dry run lists each parameter's shape and manifold") {
  const Outcome outcome = horo_command({"run", "classifier", "geometry.learn_c=true", "--dry-run"});
  CHECK(outcome.status == 0);
  CHECK_HAS(outcome.out, "layers.4.offsets  [10, 64]   poincare: the Poincaré ball with c = 1");
  CHECK_HAS(outcome.out, "layers.4.normals  [10, 64]   plain numbers");
  CHECK_HAS(outcome.out, "curvature");
}

}  // namespace
}  // namespace horo::testing
