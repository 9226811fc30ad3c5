#include <numbers>

#include <fmt/ranges.h>

#include <horo/framework/analysis/neighbour_search.hpp>
#include <horo/framework/analysis/statistics.hpp>
#include <horo/models/maps/map_objective.hpp>
#include <horo/models/maps/neighbour_loss.hpp>

#include "support/testing.hpp"

namespace horo::testing {
namespace {

// Rows about four centres. Row i is in group i % 4.
Tensor grouped_rows(Index count) {
  std::vector<Index> groups = indices(count);
  for (Index& group : groups) group %= 4;
  return gather_rows(random_tensor({4, 10}, -3, 3), groups) + random_tensor({count, 10});
}

std::string csv_of(const Tensor& rows) {
  std::string text;
  for (const Tensor& row : unstack(rows, 0)) text += fmt::format("{}\n", fmt::join(row.to_vector(), ","));
  return text;
}

Tensor points_of(const std::string& run) { return SavedRun(run, registry()).embedding().values; }

Tensor gradient_of(const std::function<Tensor()>& loss, const Tensor& leaf) {
  const Tape tape;
  return grad(loss(), {leaf}).front();
}

}  // namespace

TEST_CASE("the approximate search finds nearly all exact neighbours, and the same on one thread") {
  const Tensor rows = random_tensor({3000, 12}, -1, 1, f32);
  const auto exact = exact_neighbours(rows, 10);
  const auto approximate = approximate_neighbours(rows, 10, 0);
  Index found = 0;
  for (std::size_t row = 0; row < exact.size(); ++row) {
    for (const Node neighbour : exact[row]) found += std::ranges::count(approximate[row], neighbour);
  }
  CHECK(found > 29'700);
  with_threads(1, [&] { CHECK(approximate_neighbours(rows, 10, 0) == approximate); });
}

TEST_CASE("the approximate search finds the neighbours of other rows, also of far ones") {
  const Tensor rows = grouped_rows(3000);
  const Tensor others = slice(rows, 0, 0, 400) + random_tensor({400, 10}) + GENERATE(0.0, 4.0);
  const auto approximate = approximate_neighbours(rows, others, 10, 0);
  const auto exact = nearest_rows(rows, others, 10, 0);
  Index found = 0;
  for (std::size_t row = 0; row < exact.size(); ++row) {
    for (const Node neighbour : exact[row]) found += std::ranges::count(approximate[row], neighbour);
  }
  CHECK(found > 3900);
}

TEST_CASE("the loss of neighbours is that of t-SNE on three points") {
  // 0 and 1 are each other's neighbour, and 1 is that of 2. The squared distances are 1, 4 and 5.
  const NeighbourLoss loss({{1}, {0}, {1}});
  const Tensor points = Tensor({3, 2}, {0, 0, 1, 0, 1, 2}).on(euclidean());
  const double wanted =
      3 * (2 * std::numbers::ln2 + std::log(5)) / 3 + std::log(2 * (1.0 / 2 + 1.0 / 5 + 1.0 / 6));
  // The weights of the edges are float32.
  CHECK(loss.plain(points, 3, indices(3)).item() == Approx(wanted).epsilon(1e-7));
}

TEST_CASE("the fused loss of neighbours and its gradient equal the plain ones") {
  const ManifoldPtr manifold = GENERATE(euclidean(), poincare(0.05), lorentz(0.3));
  const NeighbourLoss loss(exact_neighbours(random_tensor({300, 5}), 6));
  const Tensor vectors = random_tensor({300, 2}, -4, 4).track();
  const auto plain = [&] { return loss.plain(manifold->from_tangent(vectors), 2, indices(300)); };
  const Tensor wanted = gradient_of(plain, vectors);
  for (const auto& [theta, tolerance] : {std::pair{0.0, 1e-4}, {0.5, 1e-2}}) {
    const auto fused = [&, opening = theta] {
      return loss.fused(manifold->from_tangent(vectors), 2, opening);
    };
    CHECK_CLOSE(fused(), plain(), tolerance);
    CHECK_CLOSE(gradient_of(fused, vectors), wanted, tolerance);
  }
  const NeighbourLoss small(exact_neighbours(random_tensor({8, 5}), 2));
  const Tensor few = random_tensor({8, 2}, -2, 2);
  CHECK_GRADIENT(small.plain(manifold->from_tangent(few), 2, indices(8)), few);
}

TEST_CASE("the accessibilities of a path are the inverse of I + L") {
  const SparseMatrix path(3, 3, std::vector<SparseMatrix::Entry>{{0, 1, 1}, {1, 0, 1}, {1, 2, 1}, {2, 1, 1}});
  CHECK_CLOSE(8 * forest_accessibility(path, std::vector<Index>{0, 1}),
              (std::vector<double>{5, 2, 2, 4, 1, 2}), 1e-3);
}

TEST_CASE("a map that is a rotation of its rows has full marks, and a shuffled one has none") {
  const Tensor rows = random_tensor({400, 2});
  const MapScorer scorer(rows);
  const Metrics turned = scorer(matmul(rows, Tensor({2, 2}, {0.6, 0.8, -0.8, 0.6})).on(euclidean())).metrics;
  CHECK(turned.at("neighbours_kept") == Approx(1));
  CHECK(turned.at("distance_correlation") == Approx(1));
  const Metrics shuffled = scorer(random_tensor({400, 2}).on(euclidean())).metrics;
  CHECK(shuffled.at("neighbours_kept") == Approx(15.0 / 399).margin(0.015));
  CHECK(shuffled.at("distance_correlation") == Approx(0).margin(0.06));
}

TEST_CASE("a map of the digits keeps neighbours and layout, and places new rows", "[learns]") {
  const std::string geometry = GENERATE("euclidean", "poincare", "lorentz");
  const Scratch scratch;
  const RunResult result = completed_run(
      scratch / "run", {"map", "geometry.type=" + geometry, "data.test=0.2", "train.epochs=250"});
  CHECK(result.metrics.at("neighbours_kept") > 0.58);
  CHECK(result.metrics.at("distance_correlation") > 0.55);
  CHECK(result.metrics.at("test_knn_accuracy") > 0.96);
  CHECK(result.baselines.at("pca").at("neighbours_kept") < 0.2);
  CHECK(result.clamped_points == 0);
  const Outcome applied =
      horo_command({"apply", scratch / "run", source_file("experiments/data/digits.csv").string()});
  CHECK_CLOSE(numbers_of(applied.out, 1), numbers_of(read_file(scratch / "run/embedding.tsv"), 1), 1e-4);
}

TEST_CASE("equal rows share a point, and change nothing else") {
  const Scratch scratch;
  const std::string rows = csv_of(grouped_rows(60));
  for (const auto& [name, table] : {std::pair{"once", rows}, {"twice", rows + rows}})
    completed_run(scratch / name, {"map", "data.path=" + scratch.write("rows.csv", table), "data.scale=none",
                                   "train.epochs=20"});
  const Tensor once = points_of(scratch / "once");
  CHECK_CLOSE(points_of(scratch / "twice"), concatenate({once, once}, 0), 1e-6);
}

TEST_CASE("a map by cosine does not depend on the lengths of the rows") {
  const Scratch scratch;
  const Tensor rows = grouped_rows(80);
  for (const auto& [name, table] :
       {std::pair{"plain", rows}, {"stretched", rows * random_tensor({80, 1}, 0.1, 10)}})
    completed_run(scratch / name, {"map", "data.path=" + scratch.write("rows.csv", csv_of(table)),
                                   "model.metric=cosine", "train.epochs=3", "precision=float64"});
  CHECK_CLOSE(points_of(scratch / "stretched"), points_of(scratch / "plain"), 1e-3);
}

TEST_CASE("given neighbours or distances take the place of the search") {
  const Scratch scratch;
  const Tensor rows = grouped_rows(80);
  const std::vector<std::string> settings{"map", "data.path=" + scratch.write("rows.csv", csv_of(rows)),
                                          "data.scale=none", "train.epochs=5"};
  completed_run(scratch / "searched", settings);
  const auto run_with = [&](const std::string& table) {
    std::vector<std::string> all{"run", "data.neighbours=" + scratch.write("near.csv", table), "--force",
                                 "--out", scratch / "given"};
    all.insert(all.begin() + 1, settings.begin(), settings.end());
    return horo_command(all);
  };
  std::string numbers;
  for (const auto& near : exact_neighbours(rows, 15)) numbers += fmt::format("{}\n", fmt::join(near, ","));
  for (const std::string& table : {numbers, csv_of(euclidean()->pairwise_distance(rows, rows))}) {
    REQUIRE(run_with(table).status == 0);
    CHECK_CLOSE(points_of(scratch / "given"), points_of(scratch / "searched"), 1e-6);
  }
  CHECK_HAS(run_with(csv_of(-euclidean()->pairwise_distance(rows, rows))).err, "expected a distance");
  CHECK_HAS(run_with("1,2\n0,2\n0,1\n").err, "received 3 rows, expected one for each of the table's 80");
}

TEST_CASE("maps warn of an outlier and of separate groups") {
  const Scratch scratch;
  const Tensor rows = grouped_rows(120);
  const auto warnings_of = [&](const std::string& starter, const Tensor& table) {
    return listed(
        completed_run(Scratch() / "run",
                      {starter, "data.path=" + scratch.write("rows.csv", csv_of(table)), "train.epochs=50"})
            .warnings);
  };
  CHECK(warnings_of("map", rows).empty());
  CHECK_HAS(warnings_of("map", concatenate({rows, 1000 * slice(rows, 0, 0, 1)}, 0)),
            "1 row lies over 20 times as far out");
  const Tensor blob = random_tensor({40, 10});
  CHECK_HAS(warnings_of("trajectory", concatenate({blob, blob + 10, blob - 10}, 0)), "3 separate groups");
}

TEST_CASE("a map's columns keep their zeros and gaps, and rows without a label are not scored") {
  const Scratch scratch;
  std::string table = "day,size,kind\n";
  for (int row = 0; row < 90; ++row)
    table += fmt::format("{},{},{}\n", row % 3 * 7, row % 9 == 4 ? "" : std::to_string(row),
                         row % 5 == 0 ? "" : std::string(1, "abc"[row % 3]));
  const RunResult result = completed_run(
      scratch / "run",
      {"map", "data.path=" + scratch.write("rows.csv", table), "data.label=kind", "train.epochs=100"});
  CHECK(result.metrics.at("knn_accuracy") > 0.85);
  CHECK_HAS(horo_command({"query", scratch / "run", "pseudotime", "day=0"}).err, "the 30 rows whose day is");
  for (const auto& [column, part] : {std::pair{"day", "\">0</text>"}, {"size", ">missing<"}}) {
    REQUIRE(horo_command({"plot", scratch / "run", "--color", column, "--out", scratch / "map.svg"}).status ==
            0);
    CHECK_HAS(read_file(scratch / "map.svg"), part);
  }
}

TEST_CASE("pseudotime on a Poincaré map follows the true time", "[learns]") {
  const Scratch scratch;
  completed_run(scratch / "run", {"trajectory"});
  std::vector<double> times;
  const auto rows = cells_of(read_file(source_file("experiments/data/branches.csv")));
  for (const auto& row : std::span(rows).subspan(1)) times.push_back(std::stod(row.at(13)));
  const std::string first = rows.at(1 + std::ranges::min_element(times) - times.begin()).front();
  for (const std::string& root : {first, std::string("Trunk"), std::string("time=0.05")}) {
    const Outcome outcome = horo_command({"query", scratch / "run", "pseudotime", root});
    INFO(outcome.err);
    std::vector<double> distances;
    for (const auto& row : cells_of(outcome.out)) distances.push_back(std::stod(row.at(1)));
    REQUIRE(distances.size() == times.size());
    CHECK(spearman(times, distances).value_or(0) > 0.9);
  }
  CHECK_HAS(horo_command({"query", scratch / "run", "pseudotime", "trunc"}).err, "Did you mean 'trunk'?");
}

}  // namespace horo::testing
