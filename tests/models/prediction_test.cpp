#include <cmath>

#include <horo/framework/io/files.hpp>
#include <horo/models/prediction/calibration.hpp>

#include "support/testing.hpp"

namespace horo::testing {
namespace {

// Two normal features, a and b, a column of noise, and then the cells that `more` makes of those.
std::string table_with(const std::string& headings, int rows,
                       const std::function<std::string(double a, double b)>& more) {
  std::string text = "a,b,noise," + headings + "\n";
  for (int row = 0; row < rows; ++row) {
    const double a = test_random().normal();
    const double b = test_random().normal();
    text += fmt::format("{},{},{},{}\n", a, b, test_random().normal(), more(a, b));
  }
  return text;
}

RunResult fitted(const Scratch& scratch, const std::string& table,
                 std::vector<std::string> starter_and_settings) {
  starter_and_settings.insert(
      starter_and_settings.begin() + 1,
      {"data.path=" + scratch.write("table.csv", table), "train.epochs=20", "model.dim=16"});
  return completed_run(scratch / "run", starter_and_settings);
}

std::vector<std::vector<std::string>> applied_to(const Scratch& scratch, const std::string& rows) {
  const Outcome outcome = horo_command({"apply", scratch / "run", scratch.write("new.csv", rows)});
  INFO(outcome.err);
  REQUIRE(outcome.status == 0);
  return cells_of(outcome.out);
}

std::string rare_class(double a, double /*b*/) {
  return a + 0.7 * test_random().normal() > 1.6 ? "rare" : "common";
}

TEST_CASE("the regressor beats a linear model on the shipped rents, in every geometry", "[learns]") {
  const std::string geometry = GENERATE("euclidean", "poincare", "lorentz");
  const RunResult result = completed_run(
      Scratch() / "run", {"regressor", "geometry.type=" + geometry, "train.epochs=30", "train.refit=never"});
  CHECK(result.metrics.at("test_r2") > result.baselines.at("linear").at("test_r2"));
  CHECK(result.clamped_points == 0);
}

TEST_CASE("several targets are predicted and scored in their own units", "[learns]") {
  const Scratch scratch;
  const RunResult result = fitted(
      scratch,
      table_with("cost,mass", 500,
                 [](double a, double b) { return fmt::format("{},{}", 1e9 + 1e6 * a, 1e-3 * std::abs(b)); }),
      {"regressor", "data.label=[cost, mass]"});
  CHECK(result.metrics.at("test_r2") > 0.9);
  CHECK(result.metrics.at("test_cost_rmse") < 3e5);
  CHECK(result.metrics.at("test_mass_mae") < 2e-4);
  const auto rows = applied_to(scratch, "a,b,noise\n1,-1,0\n");
  CHECK(rows.at(0) == std::vector<std::string>{"name", "prediction_cost", "prediction_mass"});
  CHECK(std::stod(rows.at(1).at(1)) == Approx(1e9 + 1e6).margin(3e5).epsilon(0));
  CHECK(cells_of(read_file(scratch / "run/importance.tsv")).back().front() == "noise");
}

TEST_CASE("a regressor refuses words and a constant for its target") {
  const Scratch scratch;
  const auto message_for = [&](const std::string& table) {
    return horo_command({"run", "regressor", "data.path=" + scratch.write("t.csv", table), "data.label=y",
                         "--dry-run"})
        .err;
  };
  CHECK_HAS(message_for("x,y\n1,2\n2,high\n3,4\n4,5\n"), ":3: column");
  CHECK_HAS(message_for("x,y\n1,2\n2,2\n3,2\n4,2\n"), "only 2");
}

TEST_CASE("the linear method gets a skewed column as it is, and categories beyond the commonest") {
  const std::string table = table_with("size,shop,y", 3000, [](double a, double /*b*/) {
    const Index shop = test_random().below(150);
    return fmt::format("{},s{},{}", std::exp(a), shop, std::exp(a) + static_cast<double>(shop % 5));
  });
  const RunResult result = fitted(Scratch(), table, {"regressor", "data.label=y", "train.epochs=0"});
  CHECK(result.baselines.at("linear").at("test_r2") > 0.99);
}

TEST_CASE("a run says when its labels suit another job, or cannot be learned") {
  const auto warnings_of = [](const std::string& table, const std::vector<std::string>& settings) {
    return listed(fitted(Scratch(), table, settings).warnings);
  };
  const std::string numbers =
      table_with("y", 600, [](double a, double /*b*/) { return fmt::format("{:.1f}", a); });
  CHECK_HAS(warnings_of(numbers, {"classifier", "data.label=y", "train.epochs=0"}),
            "regressor predicts numbers");
  CHECK_HAS(warnings_of(numbers + "0,0,0,900\n", {"regressor", "data.label=y", "train.epochs=0"}),
            "a total or a mistake");
  const std::string late = table_with("label", 200, [](double a, double b) {
    return a > 1.2 ? "late" : b > 0 ? "x" : "y";
  });
  CHECK_HAS(warnings_of(late, {"classifier", "data.time=a", "train.epochs=0"}),
            "no training row, so they are not learned: late");
}

TEST_CASE("a column of many categories is learned through their vectors", "[learns]") {
  const Scratch scratch;
  const std::string table = table_with("shop,y", 3000, [](double /*a*/, double /*b*/) {
    const Index shop = test_random().below(200);
    return fmt::format("s{},{}", shop, shop % 2);
  });
  CHECK(fitted(scratch, table, {"regressor", "data.label=y"}).metrics.at("test_r2") > 0.9);
  const auto rows = applied_to(scratch, "a,b,noise,shop\n0,0,0,s150\n0,0,0,s151\n0,0,0,unseen\n");
  CHECK(std::stod(rows.at(2).at(1)) - std::stod(rows.at(1).at(1)) > 0.7);
}

TEST_CASE("class weights move the decisions, and leave the probabilities calibrated", "[learns]") {
  const std::string table = table_with("label", 3000, rare_class);
  const RunResult plain = fitted(Scratch(), table, {"classifier"});
  const RunResult weighted = fitted(Scratch(), table, {"classifier", "model.class_weights=balanced"});
  CHECK(plain.headline == "test_auc");
  CHECK(weighted.metrics.at("test_balanced_accuracy") > plain.metrics.at("test_balanced_accuracy") + 0.05);
  for (const RunResult& result : {plain, weighted}) {
    CHECK(result.metrics.at("test_auc") > 0.9);
    CHECK(result.metrics.at("test_calibration_error") < 0.03);
  }
}

TEST_CASE("calibration undoes a temperature and a shift") {
  const Tensor logits = random_tensor({20000, 2}, -3, 3);
  const Tensor log_prior = vector_of({1, -1});
  const std::vector<double> truth = softmax(0.4 * logits + 0.5 * log_prior).to_vector();
  std::vector<Index> labels;
  labels.reserve(logits.rows());
  for (Index row = 0; row < logits.rows(); ++row)
    labels.push_back(test_random().uniform() < truth[2 * row] ? 0 : 1);
  const Calibration found = Calibration::fit(logits, log_prior, labels);
  CHECK(found.scale == Approx(0.4).margin(0.03));
  CHECK(found.shift == Approx(0.5).margin(0.03));
}

TEST_CASE("several labels to a row are learned from lists or from columns", "[learns]") {
  const bool as_lists = GENERATE(true, false);
  const Scratch scratch;
  const std::string table = table_with(as_lists ? "tags" : "high,right", 600, [&](double a, double b) {
    return as_lists ? fmt::format("{}|{}", b > 0 ? "high" : "", a > 0 ? "right" : "")
                    : fmt::format("{},{}", b > 0 ? "yes" : "no", a > 0 ? 1 : 0);
  });
  const RunResult result =
      as_lists ? fitted(scratch, table, {"classifier", "data.label=tags", "data.label_separator=|"})
               : fitted(scratch, table, {"classifier", "data.label=[high, right]"});
  CHECK(result.metrics.at("test_micro_f1") > 0.9);
  const auto rows = applied_to(scratch, "a,b,noise\n1,1,0\n1,-1,0\n-1,-1,0\n");
  CHECK(rows.at(0) == std::vector<std::string>{"name", "prediction", "p_high", "p_right"});
  CHECK(rows.at(1).at(1) == (as_lists ? "high|right" : "high;right"));
  CHECK(rows.at(2).at(1) == "right");
  CHECK(rows.at(3).at(1).empty());
}

TEST_CASE("a hierarchy of labels is taken as paths, as columns or as edges", "[learns]") {
  const Scratch scratch;
  const std::string edges =
      scratch.write("edges.csv", "child,parent\noak,plant\nfern,plant\ncat,animal\nowl,animal\n");
  const std::string table = table_with("coarse,fine,path", 600, [](double a, double b) {
    return fmt::format("{0},{1},{0}/{1}", a > 0 ? "plant" : "animal",
                       a > 0 ? (b > 0 ? "oak" : "fern") : (b > 0 ? "cat" : "owl"));
  });
  const std::vector<std::vector<std::string>> ways{
      {"classifier", "data.label=path", "data.level_separator=/", "data.ignore=[coarse, fine]"},
      {"classifier", "data.label=[coarse, fine]", "data.ignore=[path]", "geometry.type=euclidean"},
      {"classifier", "data.label=fine", "data.hierarchy=" + edges, "data.ignore=[coarse, path]",
       "geometry.type=lorentz"}};
  const std::vector<std::string>& settings = ways.at(GENERATE(0, 1, 2));
  const RunResult result = fitted(scratch, table, settings);
  CHECK(result.metrics.at("test_accuracy") > 0.9);
  CHECK(result.metrics.at("test_hierarchical_precision") >= result.metrics.at("test_accuracy"));
  CHECK_HAS(applied_to(scratch, "a,b,noise\n1,1,0\n").at(1).at(1), "oak");
}

TEST_CASE("a hierarchy that lacks a class is refused") {
  const Scratch scratch;
  CHECK_HAS(
      horo_command(
          {"run", "classifier", "data.path=" + scratch.write("t.csv", table_with("label", 100, rare_class)),
           "data.hierarchy=" + scratch.write("h.csv", "child,parent\ncommon,all\nrarer,all\n"), "--dry-run"})
          .err,
      "without the class 'rare'");
}

TEST_CASE("cross-validation gives the mean of the folds, each as it would be by itself") {
  const std::string table = table_with("y", 200, [](double a, double b) { return std::to_string(a * b); });
  const Scratch scratch;
  const std::vector<std::string> settings{"regressor", "data.label=y", "data.folds=3", "train.epochs=2"};
  double sum = 0;
  for (int fold = 1; fold <= 3; ++fold) {
    std::vector<std::string> one = settings;
    one.push_back(fmt::format("data.fold={}", fold));
    sum += fitted(Scratch(), table, one).metrics.at("test_rmse");
  }
  CHECK(fitted(scratch, table, settings).metrics.at("cv_rmse") == Approx(sum / 3));
  CHECK(cells_of(read_file(scratch / "run/folds.tsv")).size() == 1 + 3);
}

TEST_CASE("a refit predicts new rows, and changes neither the scores nor the predictions of scored rows") {
  const std::string table = table_with("y", 200, [](double a, double b) { return std::to_string(a + b); });
  const Scratch once;
  const Scratch twice;
  const std::vector<std::string> settings{"regressor", "data.label=y", "train.epochs=3",
                                          "geometry.learn_c=true"};
  std::vector<std::string> without = settings;
  without.emplace_back("train.refit=never");
  CHECK(fitted(once, table, without).metrics == fitted(twice, table, settings).metrics);
  const std::string longer = table + "0.5,0.5,0,\n";
  auto plain = applied_to(once, longer);
  auto refitted = applied_to(twice, longer);
  CHECK(plain.back() != refitted.back());
  plain.pop_back();
  refitted.pop_back();
  CHECK(plain == refitted);

  // A refit of fewer epochs must not outlive the training that follows it.
  for (const Scratch* scratch : {&once, &twice})
    REQUIRE(horo_command({"resume", *scratch / "run", "train.epochs=5", "train.refit=never"}).status == 0);
  CHECK(applied_to(once, longer) == applied_to(twice, longer));
}

}  // namespace
}  // namespace horo::testing
