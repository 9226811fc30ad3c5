#include "support/testing.hpp"

namespace horo::testing {
namespace {

// Three classes in columns of very different scales, one of which is noise.
std::string unscaled_table() {
  Random random(5);
  const std::array<const char*, 3> kinds{"setosa", "wild type", "knock-out"};
  std::string table = "sample,mass_mg,length_m,noise,kind\n";
  for (int row = 0; row < 300; ++row) {
    const int kind = row % 3;
    table += fmt::format("s{},{},{},{},{}\n", row, 5e6 + 1e4 * (5 * (kind == 1 ? 1 : 0) + random.normal()),
                         1e-4 * (5 * (kind == 2 ? 1 : 0) + random.normal()), 1e9 * random.normal(),
                         kinds.at(kind));
  }
  return table;
}

RunResult train_classifier(const Scratch& scratch, const std::vector<std::string>& overrides) {
  return run_experiment(load_experiment("classifier", overrides, registry()), {scratch / "run"}, registry())
      .result;
}

TEST_CASE("the starter reads digits in every geometry", "[learns]") {
  const std::string geometry = GENERATE("euclidean", "poincare", "lorentz");
  const RunResult result = train_classifier(Scratch(), {"geometry.type=" + geometry});
  CHECK(result.metrics.at("test_accuracy") >= 0.97);
  CHECK(result.clamped_points == 0);
}

TEST_CASE("the starter learns a user's table with unscaled columns and word labels", "[learns]") {
  const Scratch scratch;
  const std::string table = scratch.write("cells.csv", unscaled_table());
  const RunResult result =
      train_classifier(scratch, {"data.path=" + table, "geometry.learn_c=true", "precision=float64"});
  CHECK(result.metrics.at("test_accuracy") >= 0.95);
  CHECK(result.c != 1);

  const Outcome applied =
      horo_command({"apply", scratch / "run",
                    scratch.write("new.csv", "noise;length_m;mass_mg\n0;0.0005;5e6\n0;0;5.05e6\n")});
  const auto rows = cells_of(applied.out);
  REQUIRE(rows.size() == 3);
  CHECK(rows[0] == std::vector<std::string>{"name", "prediction", "p_knock-out", "p_setosa", "p_wild type"});
  CHECK(rows[1][1] == "knock-out");
  CHECK(rows[2][1] == "wild type");
}

TEST_CASE("a head is added unless the layers end in class scores") {
  const auto last_parameter = [](const std::string& layers) {
    BuiltModel built(load_experiment("classifier", {"model.layers=" + layers}, registry()), registry(), {});
    built.prepare();
    return built.parameters().back().name;
  };
  CHECK(last_parameter("[exp_map, mobius_linear]") == "layers.2.normals");
  CHECK(last_parameter("[exp_map, mlr]") == "layers.1.normals");
  CHECK(last_parameter("[{type: linear, dim: 10}]") == "layers.0.bias");
  CHECK(last_parameter("[{type: linear, dim: 10}, relu]") == "layers.2.bias");
}

TEST_CASE("a label column with a different value in each row is refused") {
  const Scratch scratch;
  const std::string table = scratch.write("cells.csv", unscaled_table());
  CHECK_REFUSED(train_classifier(scratch, {"data.path=" + table, "data.label=noise"}),
                "is data.label the right column?");
}

}  // namespace
}  // namespace horo::testing
