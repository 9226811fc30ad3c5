#include <csignal>

#include <fmt/ranges.h>

#include <horo/experiments/compare/summary.hpp>
#include <horo/experiments/runs/run_folder.hpp>

#include "support/testing.hpp"

namespace horo::testing {
namespace {

using Finding = Contrast::Finding;

ComparedRun run_with(const std::string& geometry, Index seed, Metrics metrics, Settings tuned = {}) {
  ComparedRun run{fmt::format("{}{}", geometry, seed), seed, std::move(tuned), {}};
  run.result.status = "completed";
  run.result.geometry = geometry;
  run.result.c = run.result.geometry == "euclidean" ? 0 : 1;
  run.result.metrics = std::move(metrics);
  return run;
}

Arm arm_with(const std::string& geometry, const std::string& metric, const std::vector<double>& scores,
             const Settings& more = {}) {
  Arm arm{{{"geometry.type", geometry}}, {}};
  arm.varied.insert(arm.varied.end(), more.begin(), more.end());
  for (const double score : scores)
    arm.runs.push_back(run_with(geometry, std::ssize(arm.runs), {{metric, score}}));
  return arm;
}

Comparison flat_against_ball(const std::string& metric, const std::vector<double>& flat,
                             const std::vector<double>& ball) {
  return {"", {arm_with("euclidean", metric, flat), arm_with("poincare", metric, ball)}, metric, ""};
}

std::vector<std::string> short_comparison(const std::string& folder, const std::vector<std::string>& more) {
  std::vector<std::string> arguments{"compare",        "classifier",
                                     "--out",          folder,
                                     "model.dim=3",    "model.layers=[linear, exp_map]",
                                     "train.epochs=2", "train.batch_size=512"};
  arguments.insert(arguments.end(), more.begin(), more.end());
  return arguments;
}

std::string column_of(const TextRows& rows, const std::string& name) {
  const auto column = std::ranges::find(rows.front(), name) - rows.front().begin();
  std::vector<std::string> cells;
  for (std::size_t row = 1; row < rows.size(); ++row) cells.push_back(rows[row].at(column));
  return fmt::format("{}", fmt::join(cells, "|"));
}

TEST_CASE("the interval is that of a paired t-test") {
  // Student's sleep data (1908). R's t.test gives a difference of 1.58, from 0.7001142 to 2.4598858.
  const Comparison comparison =
      flat_against_ball("gain", {0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0.0, 2.0},
                        {1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4});
  const Contrast& contrast = comparison.contrasts.at(0);
  CHECK(contrast.pairs == 10);
  CHECK(std::abs(contrast.difference - contrast.margin - 0.7001142) < 1e-7);
  CHECK(std::abs(contrast.difference + contrast.margin - 2.4598858) < 1e-7);
  CHECK_HAS(comparison_text(comparison), "+1.5800 [+0.7001, +2.4599]");
}

TEST_CASE("the verdict can go either way, or neither") {
  const auto verdict = [](const std::string& metric, const std::vector<double>& ball) {
    return flat_against_ball(metric, {0.5, 0.6, 0.7}, ball).verdict().at(0);
  };
  CHECK(verdict("map", {0.6, 0.71, 0.8}) == "Hyperbolic is better.");
  CHECK(verdict("map", {0.4, 0.51, 0.6}) == "Euclidean is better.");
  CHECK(verdict("mean_rank", {0.6, 0.71, 0.8}) == "Euclidean is better.");
  CHECK(verdict("map", {0.7, 0.55, 0.8}) == "No clear difference.");
  CHECK(verdict("map", {0.5, 0.6, 0.7}) == "No clear difference.");
  CHECK(verdict("map", {0.50001, 0.60001, 0.70001}) == "No clear difference.");
  CHECK_HAS(verdict("map", {0.9}), "No verdict");
  CHECK(verdict("map", {0.6, 0.7}) == "No clear difference.");
  CHECK(verdict("test_rmse", {0.6, 0.71, 0.8}) == "Euclidean is better.");
}

TEST_CASE("a curved arm meets the flat arm that is most like it") {
  const Comparison comparison("",
                              {arm_with("euclidean", "map", {0.1, 0.2}, {{"model.dim", "2"}}),
                               arm_with("euclidean", "map", {0.9, 0.8}, {{"model.dim", "50"}}),
                               arm_with("poincare", "map", {0.6, 0.71}, {{"model.dim", "2"}}),
                               arm_with("poincare", "map", {0.8, 0.701}, {{"model.dim", "50"}})},
                              "map", "");
  CHECK(comparison.verdict() ==
        std::vector<std::string>{
            "Hyperbolic is better: model.dim=2.", "Euclidean is better: model.dim=50.",
            "That is reconstruction of the links that were trained on, and no prediction."});
}

TEST_CASE("the geometry is not credited where other settings differ too") {
  const Comparison comparison("",
                              {arm_with("euclidean", "map", {0.1, 0.2}, {{"model.dim", "2"}}),
                               arm_with("poincare", "map", {0.8, 0.91}, {{"model.dim", "50"}})},
                              "map", "");
  CHECK(comparison.verdict().at(0).starts_with("Better than [geometry.type=euclidean, model.dim=2]"));
  CHECK_HAS(comparison.warnings.at(0), "also differ in model.dim");
}

TEST_CASE("runs with other data or another split are not paired, and failures are counted") {
  const Arm flat = arm_with("euclidean", "map", {0.5, 0.5, 0.5, 0.5});
  Arm ball = arm_with("poincare", "map", {0.9, 0.9, 0.9, 0.9});
  ball.runs[0].result.split_digest = "other";
  ball.runs[1].result.data_digest = "other";
  ball.runs[2].result.status = "failed";
  ball.runs[2].result.error = "the loss is not finite";
  const Comparison comparison("", {flat, ball}, "map", "");
  CHECK(comparison.contrasts.at(0).pairs == 1);
  CHECK(comparison.contrasts.at(0).finding == Finding::too_few_pairs);
  const std::string text = comparison_markdown(comparison);
  CHECK_HAS(text, "different splits for seed 0");
  CHECK_HAS(text, "different data for seed 1");
  CHECK_HAS(text, "1 of 4 runs failed, namely poincare2: the loss is not finite");
}

TEST_CASE("a search goes by validation scores, and warns when it ends at its edge") {
  const auto searched = [](const std::array<double, 3>& validation) {
    Arm arm;
    for (Index seed = 0; seed < 2; ++seed) {
      for (std::size_t i = 0; i < validation.size(); ++i)
        arm.runs.push_back(run_with("poincare", seed,
                                    {{"val_map", validation.at(i)}, {"test_map", 1 - validation.at(i)}},
                                    {{"optimizer.lr", std::to_string(i + 1)}}));
    }
    return Comparison("", {arm}, "test_map", "val_map");
  };
  const Comparison inside = searched({0.25, 0.75, 0.5});
  CHECK(inside.arms[0].scores("test_map") == std::vector{0.25, 0.25});
  CHECK(inside.warnings.empty());
  CHECK_HAS(searched({0.25, 0.5, 0.75}).warnings.at(0),
            "optimizer.lr=3 is at the edge of the search, and won for 2 of 2 seeds; try higher");
  CHECK_HAS(searched({0.75, 0.5, 0.25}).warnings.at(0), "try lower");
  CHECK(searched({0.75, 0.75, 0.25}).warnings.empty());
}

TEST_CASE("settings stay text in a spreadsheet and in Markdown") {
  const Comparison comparison("", {arm_with("poincare", "map", {-1, -2}, {{"data.label", "=SUM(A1)|<b>"}})},
                              "map", "");
  const TextRows rows = cells_of(comparison_csv(comparison));
  CHECK(column_of(rows, "data.label") == "'=SUM(A1)|<b>");
  CHECK(column_of(rows, "mean") == "-1.5");
  CHECK_HAS(comparison_markdown(comparison), R"(=SUM(A1)\|\<b\>)");
}

TEST_CASE("by default, flat space meets the ball over five seeds, and only the ball searches over c") {
  const Plan plan = make_plan(
      {"classifier", {"optimizer.lr=0.01", "model.dim=2"}, {}, {"optimizer.lr=0.5x,0.2", "geometry.c=1,2"}},
      registry(), {});
  REQUIRE(plan.arms.size() == 2);
  CHECK(plan.seeds == 5);
  CHECK(plan.metric == "test_accuracy");
  CHECK(plan.selection_metric == "val_accuracy");
  CHECK(settings_text(plan.arms[0].varied) == "geometry.type=euclidean");
  CHECK(plan.arms[0].trials.size() == 4);
  CHECK(settings_text(plan.arms[0].trials[0].tuned) == "optimizer.lr=0.005");
  CHECK(settings_text(plan.arms[1].trials.at(3).tuned) == "optimizer.lr=0.2, geometry.c=2");
}

TEST_CASE("a plan in the experiment file is the plan on the command line") {
  const Scratch scratch;
  const std::string file =
      scratch.write("mine.yaml",
                    "extends: classifier\ncompare:\n  seeds: 2\n  vary: {model: {dim: [2, 3]}}\n"
                    "  tune: {train.batch_size: [32, 64]}\n");
  const Plan written = make_plan({file}, registry(), {});
  const Plan typed = make_plan(
      {"classifier", {"compare.seeds=2"}, {"model.dim=2,3"}, {"train.batch_size=32,64"}}, registry(), {});
  CHECK(written.runs() == 8);
  CHECK((written.arms == typed.arms));
}

TEST_CASE("a key that the user sets is left out of the shipped search") {
  const Plan plan = make_plan({"classifier", {"optimizer.lr=0.01", "model.dim=2"}}, registry(), {});
  CHECK(plan.arms.at(0).trials.size() == 1);
  CHECK(plan.arms.at(1).trials.size() == 3);
}

TEST_CASE("a mistake in a plan is found before any training") {
  const Scratch scratch;
  const auto [arguments, message] = GENERATE(table<std::vector<std::string>, std::string>({
      {{"--vary", "model.dim"}, "expected KEY=A,B"},
      {{"--vary", "model.dmi=2,3"}, "dmi"},
      {{"--vary", "model.dim=2,many"}, "many"},
      {{"--vary", "seed=1,2"}, "--seeds N"},
      {{"--vary", "model.dim=2,3", "--tune", "model.dim=4,5"}, "both to vary and to tune"},
      {{"--metric", "test_acuracy"}, "test_accuracy"},
      {{"data.validation=0"}, "no validation data"},
      {{"--vary", "data.validation=0.1,0"}, "[data.validation=0] gives no val_accuracy"},
      {{"--tune", "data.validation=0.1,0.2"}, "changes the data or its split"},
      {{"--seeds", "1000"}, "expected at most 10000"},
  }));
  const Outcome outcome = horo_command(short_comparison(scratch / "out", arguments));
  CHECK(outcome.status == 2);
  CHECK_HAS(outcome.err, message);
  CHECK(!std::filesystem::exists(scratch / "out"));
}

TEST_CASE("a comparison leaves ordinary runs, which share their splits, and goes on past a failure") {
  const Scratch scratch;
  const ComparisonFolder folder{scratch / "out"};
  const Outcome outcome =
      horo_command(short_comparison(folder.path, {"--seeds", "2", "--tune", "optimizer.lr=0.01,1e30"}));
  REQUIRE(outcome.status == 0);
  CHECK_HAS(outcome.err, "2 of 4 runs failed");
  const TextRows arms = cells_of(read_file(folder.summary("csv")));
  CHECK(column_of(arms, "geometry.type") == "euclidean|poincare");
  CHECK(column_of(arms, "count") == "2|2");
  CHECK(column_of(arms, "failed") == "2|2");
  CHECK(column_of(arms, "pairs") == "|2");
  CHECK_HAS(read_file(folder.summary("json")), "\"selection_metric\": \"val_accuracy\"");
  CHECK_HAS(read_file(folder.report()), "data:image/svg+xml");
  CHECK(exists(folder.plots() / "val_accuracy.svg"));

  const RunFolder run{folder.path / "arm2-poincare/seed1-try1"};
  REQUIRE(horo_command({"run", run.config(), "--out", scratch / "again", "--threads", "1"}).status == 0);
  CHECK(RunResult::read(run.result()).metrics ==
        RunResult::read(RunFolder{scratch / "again"}.result()).metrics);
}

TEST_CASE("an interrupted comparison continues where it stopped") {
  const Scratch scratch;
  int steps = 0;
  int interrupt_at = 0;
  Registry counting = standard_registry();
  counting.add<LayerKind>("counter", "", {}, [&](const Options&, const LayerContext& context) {
    return layer_calling(context, [&](const Tensor& x) {
      if (++steps == interrupt_at) std::raise(SIGINT);
      return x;
    });
  });
  const auto compare = [&](const std::string& name, const std::string& seeds,
                           const std::string& more = "seed=0") {
    steps = 0;
    return horo_command(short_comparison(scratch / name, {"model.layers=[linear, counter, exp_map]", more,
                                                          "--no-tune", "--seeds", seeds, "--threads", "1"}),
                        counting);
  };
  const auto means = [&](const std::string& name) {
    return column_of(cells_of(read_file(ComparisonFolder{scratch / name}.summary("csv"))), "mean");
  };
  REQUIRE(compare("whole", "2").status == 0);
  const int steps_of_run = steps / 4;

  interrupt_at = 2 * steps_of_run + steps_of_run / 2 + 1;
  const Outcome stopped = compare("broken", "2");
  CHECK(stopped.status == 130);
  CHECK_HAS(stopped.err, "horo resume");
  steps = interrupt_at = 0;
  REQUIRE(horo_command({"resume", scratch / "broken", "--threads", "1"}, counting).status == 0);
  CHECK(steps == steps_of_run + steps_of_run / 2);
  CHECK(means("broken") == means("whole"));

  CHECK(compare("broken", "3").status == 0);
  CHECK(steps == 2 * steps_of_run);
  CHECK_HAS(compare("broken", "3", "model.dim=4").err, "holds a comparison with other settings");

  REQUIRE(
      horo_command({"resume", scratch / "broken/arm2-poincare/seed0", "train.epochs=3"}, counting).status ==
      0);
  CHECK_HAS(compare("broken", "3").err, "received train.epochs=3, expected 2 as the comparison planned");
  CHECK_HAS(horo_command({"run", "classifier", "--out", scratch / "broken", "--force"}).err,
            "holds a comparison");
}

TEST_CASE("on a grid, the control, hyperbolic space does not win", "[learns][long]") {
  const Scratch scratch;
  const Outcome outcome = horo_command({"compare", "grid", "data.nodes=400", "--out", scratch / "out"});
  REQUIRE(outcome.status == 0);
  CHECK(outcome.out.find("Hyperbolic is better") == std::string::npos);
  const TextRows arms = cells_of(read_file(ComparisonFolder{scratch / "out"}.summary("csv")));
  CHECK(column_of(arms, "pairs") == "|5");
  CHECK(column_of(arms, "failed") == "0|0");
  CHECK(std::stod(column_of(arms, "mean")) > 0.99);
}

TEST_CASE("report compares finished runs by the settings that differ, and says when their splits do") {
  const Scratch scratch;
  const auto run = [&](const std::string& name, const std::vector<std::string>& settings) {
    std::vector<std::string> arguments = short_comparison(scratch / name, settings);
    arguments[0] = "run";
    REQUIRE(horo_command(arguments).status == 0);
    return scratch / name;
  };
  const std::string ball = run("ball", {});
  const Outcome outcome = horo_command(
      {"report", run("flat", {"geometry.type=euclidean"}), ball, "--out", scratch / "page.html"});
  CHECK(outcome.status == 0);
  CHECK(outcome.out.starts_with("geometry.type  test_accuracy"));
  CHECK_HAS(read_file(scratch / "page.html"), "No verdict");
  CHECK_HAS(compare_runs({ball, run("other", {"data.validation=0.3"})}).warnings.at(0), "different splits");
  CHECK_REFUSED(compare_runs({ball, scratch / "nowhere"}), "does not exist, expected a run folder");
}

TEST_CASE("a verdict says when a difference is too small to matter, and when a plain method wins") {
  Comparison comparison = flat_against_ball("test_auc", {0.700, 0.710, 0.720}, {0.703, 0.7131, 0.7229});
  const auto verdict_beside = [&](double plain) {
    for (Arm& arm : comparison.arms) {
      for (ComparedRun& run : arm.runs) run.result.baselines["linear"] = {{"test_auc", plain}};
    }
    return listed(comparison.verdict(), 9, " ");
  };
  CHECK(verdict_beside(0.5) ==
        "Hyperbolic is better. The difference is under 0.01, too small to matter for most uses.");
  CHECK_HAS(verdict_beside(0.71), "Neither arm clearly beats the plain method linear.");
  CHECK_HAS(verdict_beside(0.9), "Both arms lose to the plain method linear.");
  CHECK_HAS(comparison_text(comparison), "linear 0.9000");
}

TEST_CASE("every arm gets as many trials, and flat space spends its share on its scorer or its scale") {
  const auto [starter, setting, of_last_trial] = GENERATE(table<std::string, std::string, std::string>(
      {{"hierarchy", "seed=0", "optimizer.lr=0.0525, model.scorer=inner_product"},
       {"heterogeneous", "seed=0", "optimizer.lr=0.1, model.scorer=inner_product"},
       {"classifier", "seed=0", "optimizer.lr=0.015, data.radius=5"},
       {"vae", "data.path=" + source_file("experiments/data/digits.csv").string(),
        "optimizer.lr=0.015, data.radius=5"},
       {"graph", "model.task=nodes", "optimizer.lr=0.0173"}}));
  const Plan plan = make_plan({starter, {setting}}, registry(), {});
  CHECK(plan.arms.at(0).trials.size() == plan.arms.at(1).trials.size());
  CHECK(settings_text(plan.arms.at(0).trials.back().tuned) == of_last_trial);
}

}  // namespace
}  // namespace horo::testing
