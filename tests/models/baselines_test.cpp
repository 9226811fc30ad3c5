// The fixed values are those of scikit-learn, NetworkX and SciPy on each run's split.tsv, found as in
// tests/system/test_baselines.py.
#include <horo/experiments/runs/verdict.hpp>
#include <horo/framework/analysis/statistics.hpp>
#include <horo/framework/graph/hierarchy.hpp>

#include "support/testing.hpp"

namespace horo::testing {
namespace {

RunResult result_of_one_epoch(const std::string& starter, const std::vector<std::string>& settings = {}) {
  return Session(starter, settings).fit(Input().with({"train.epochs=1"}));
}

Baselines baselines_with_hits(const std::vector<double>& of_model, const std::vector<double>& of_method) {
  Baselines all{"test_accuracy", "row", {}, {{"weak", "", {}}, {"strong", "", {}}}};
  all.model.add_mean(all.metric, of_model);
  all.methods[0].scores.add_mean(all.metric, std::vector<double>(of_model.size()));
  all.methods[1].scores.add_mean(all.metric, of_method);
  return all;
}

TEST_CASE("plain classifiers have scikit-learn's scores, and a loss to one is a warning") {
  const RunResult result = result_of_one_epoch("classifier");
  CHECK(result.baselines.at("majority").at("test_accuracy") == Approx(36.0 / 359));
  CHECK(result.baselines.at("linear").at("test_accuracy") == Approx(346.0 / 359));
  CHECK(result.baselines.at("linear").at("test_loss") == Approx(0.12859).epsilon(1e-3));
  CHECK(result.baselines.at("nearest_neighbours").at("test_accuracy") == Approx(354.0 / 359));
  CHECK_HAS(result.verdict.value_or(Verdict()).text, "loses to the best plain method, nearest_neighbours");
  CHECK_HAS(listed(result.warnings), "beats the model on test_accuracy. Try");
  CHECK(RunResult::from_json(result.to_json(), "").to_json() == result.to_json());
  CHECK(result_of_one_epoch("classifier", {"baselines=false"}).baselines.empty());
}

TEST_CASE("plain scores of links have NetworkX's values") {
  const auto of_network = result_of_one_epoch("network").baselines;
  CHECK(of_network.at("degree_product").at("test_auc") == Approx(0.7314488647025709));
  CHECK(of_network.at("shared_neighbours").at("test_auc") == Approx(0.9913608556952523));
  CHECK(result_of_one_epoch("network", {"data.holdout=0", "data.validation=0.1"})
            .verdict.value_or(Verdict())
            .metric == "val_map");
  const auto of_tree = result_of_one_epoch("hierarchy", {"data.holdout=0.05"}).baselines;
  CHECK(of_tree.at("descendants").at("test_map") == Approx(0.6205420105213899));
  CHECK(of_tree.at("reachability").at("test_map") == 1);
}

TEST_CASE("a map is set beside PCA, and a Bernoulli VAE beside the mean image") {
  // Tied distances between the digits are ranked in another order there.
  CHECK(result_of_one_epoch("dlme").baselines.at("pca").at("trustworthiness") ==
        Approx(0.8300035).margin(1e-5));
  CHECK(result_of_one_epoch("vae").baselines.at("mean").at("test_log_likelihood") == Approx(-27.2321185));
}

TEST_CASE("a verdict is against the best method, on the items that it scored") {
  std::vector<double> squares(100);
  for (std::size_t i = 0; i < squares.size(); ++i) squares[i] = static_cast<double>(i * i) / 1e4;
  const auto [low, high] = bootstrap_interval(squares);
  CHECK(low == Approx(0.2711).margin(0.006));
  CHECK(high == Approx(0.3872).margin(0.006));

  const std::vector<double> all_right(100, 1);
  std::vector<double> hits = all_right;
  const auto verdict = [&](Direction direction) {
    RunResult result;
    result.directions = {{"accuracy", direction}};
    return verdict_on(baselines_with_hits(all_right, hits), result).value_or(Verdict());
  };
  hits[0] = 0;
  CHECK(verdict(Direction::maximise).finding == "no clear difference");
  std::fill_n(hits.begin(), 20, 0);
  std::fill_n(hits.rbegin(), 50, NAN);
  CHECK(verdict(Direction::maximise).finding == "better");
  CHECK(verdict(Direction::maximise).baseline == "strong");
  CHECK(verdict(Direction::maximise).difference == Approx(0.4));
  CHECK(verdict(Direction::minimise).finding == "worse");
}

TEST_CASE("held-out edges of a hierarchy do not follow from the training edges") {
  const Scratch scratch;
  std::string edges;
  for (int node = 3; node < 200; ++node)
    edges += fmt::format("{},{}\n{},{}\n", node, node / 3, node, node / 3 - 1);
  BuiltModel built(load_experiment("hierarchy",
                                   {"data.path=" + scratch.write("dag.csv", edges), "data.holdout=0.1",
                                    "data.holdout_of=edges"},
                                   registry()),
                   registry(), {});
  built.prepare();
  const auto& data = dynamic_cast<const GraphDataset&>(*built.dataset);
  const Adjacency reachable = transitive_closure(data.graph.pairs, 100'000).value_or(Closure()).ancestors;
  CHECK(reachable.edges() == data.graph.pairs.edges());
  CHECK(data.test.size() > 30);
  for (const Edge edge : data.test.with(data.validation).edges()) {
    CHECK(!reachable.contains(edge));
    CHECK(data.graph.parents.degree(edge.from) == 1);
  }
  const Adjacency whole = data.graph.pairs.with(data.validation).with(data.test);
  CHECK(transitive_closure(whole, 100'000).value_or(Closure()).ancestors.edges() ==
        whole.with(data.implied).edges());
}

TEST_CASE("split.tsv lists rows in their order, and links beside their sampled non-links") {
  const Scratch scratch;
  const auto parts_of = [&](const std::string& starter) {
    completed_run(scratch / starter, {starter, "train.epochs=0"});
    std::map<std::string, Index> counts;
    for (const auto& row : cells_of(read_file(scratch / (starter + "/split.tsv"))))
      ++counts[(row.size() == 4 ? row[2] + " " : "") + row.back()];
    return counts;
  };
  CHECK(parts_of("classifier") ==
        std::map<std::string, Index>{{"part", 1}, {"train", 1258}, {"validation", 180}, {"test", 359}});
  const auto of_links = parts_of("network");
  CHECK(of_links.at("1 test") == 365);
  CHECK(of_links.at("0 test") == 7300);
}

TEST_CASE("the inner product embeds a hierarchy in flat space, and is refused in a curved one") {
  const RunResult result = Session("hierarchy", {"geometry.type=euclidean", "model.scorer=inner_product",
                                                 "model.dim=10", "optimizer.lr=0.003", "train.epochs=40"})
                               .fit();
  CHECK(result.metrics.at("map") > result.baselines.at("descendants").at("map"));
  CHECK_REFUSED(result_of_one_epoch("hierarchy", {"model.scorer=inner_product"}),
                "expected geometry.type=euclidean");
}

}  // namespace
}  // namespace horo::testing
