#include <horo/models/links/link_features.hpp>

#include "support/testing.hpp"

namespace horo::testing {
namespace {

TEST_CASE("the features of a pair count its short paths, without a link of its own") {
  // 0 and 1 share 2 and 3, and are also joined through 4 and 5. The degrees of 2 to 5 are 2, 3, 2 and 2.
  std::vector<Edge> links{{0, 2}, {2, 1}, {0, 3}, {1, 3}, {3, 6}, {0, 4}, {4, 5}, {5, 1}};
  const PointSet points(random_tensor({7, 2}));
  const auto described = [&] {
    const LinkFeatures features(points, {7, links}, true,
                                [](Edge link) { return link == Edge{0, 2} ? 3 : 1; });
    LinkFeatures::Paths paths(features);
    paths.start_from(6);
    paths.start_from(0);
    return paths.describe(1);
  };
  const LinkFeatures::Row row = described();
  CHECK(row[0] == points.distance(0, 1));
  CHECK(row[9] == 2.0 / 4);  // Jaccard's index
  CHECK(row[11] == Approx(std::sqrt(1.0 / 2 + 1.0 / 3)));
  CHECK(row[13] == Approx(std::log1p((3.0 / 4 + 1.0 / 3) / 0.002)));
  CHECK(row[14] == Approx(std::sqrt(1.0 / 4)));
  CHECK(row[17] == Approx(std::log(2)));  // only the path through 2 follows the arrows
  links.push_back({0, 1});
  const LinkFeatures::Row linked = described();
  for (std::size_t k = 5; k < 18; ++k) CHECK(linked.at(k) == Approx(row.at(k)));
}

TEST_CASE("the combined score beats shared neighbours, and its probabilities count the missing links",
          "[learns]") {
  const Scratch scratch;
  const RunResult result = completed_run(scratch / "run", {"network", "data.holdout=0.087"});
  CHECK(result.metrics.at("test_combined_map") >
        result.baselines.at("shared_neighbours").at("test_combined_map"));
  CHECK(result.verdict.value().metric == "test_combined_map");

  // Without the test links, the file lacks about a tenth, as the probabilities assume.
  std::string train = "from,to\n";
  std::set<std::pair<std::string, std::string>> missing;
  for (const auto& row : cells_of(read_file(scratch / "run/split.tsv"))) {
    if (row[2] != "1") continue;
    if (row[3] == "test") missing.insert(std::minmax(row[0], row[1]));
    if (row[3] != "test") train += fmt::format("{},{}\n", row[0], row[1]);
  }
  Session session("network", {"data.path=" + scratch.write("train.csv", train), "data.holdout=0",
                              "data.validation=0.05"});
  session.fit();
  const LinkQuery links(session.model().model->link_predictor());
  double expected = 0;
  double found = 0;
  for (const LinkAnswer& answer : links.missing(1000)) {
    expected += answer.probability.value();
    found += missing.contains(
                 std::minmax(links.graph().names[answer.pair.from], links.graph().names[answer.pair.to]))
                 ? 1
                 : 0;
  }
  CHECK(found > 200);
  CHECK(expected == Approx(found).epsilon(0.2));
}

}  // namespace
}  // namespace horo::testing
