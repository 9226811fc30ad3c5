#include <fmt/ranges.h>

#include <horo/models/taxonomy/parent_evidence.hpp>
#include <horo/models/taxonomy/proposal_scores.hpp>

#include "support/testing.hpp"

namespace horo::testing {
namespace {

// Twelve groups of twenty under a root. A member's features are near its group's.
struct Catalogue {
  Catalogue() {
    const auto add_row = [&](std::string& table, const std::string& name, const Tensor& row) {
      table += fmt::format("{},{}\n", name, fmt::join(row.to_vector(), ","));
    };
    add_row(features, "root", random_tensor({8}));
    for (int group = 0; group < 12; ++group) {
      const Tensor centre = random_tensor({8});
      add_row(features, fmt::format("g{}", group), centre);
      add_row(new_things, fmt::format("new{}", group), centre + 0.1 * random_tensor({8}));
      edges += fmt::format("g{},root\n", group);
      for (int member = 0; member < 20; ++member) {
        add_row(features, fmt::format("g{}m{}", group, member), centre + 0.2 * random_tensor({8}));
        edges += fmt::format("g{}m{},g{}\n", group, member, group == 3 && member == 7 ? 9 : group);
      }
    }
  }

  std::string edges = "child,parent\n";
  std::string features = "name,a,b,c,d,e,f,g,h\n";
  std::string new_things = features;
};

TEST_CASE("proposals are scored by their first true parent, and by Wu and Palmer's similarity") {
  // 0 is the root, 1 and 2 its children, and 3 and 4 those of 1.
  const std::vector<Edge> edges{{1, 0}, {2, 0}, {3, 1}, {4, 1}};
  const Metrics scores =
      proposal_scores({{{3, 0}, {2, 0}, {4, 0}}, {{1, 0}}, {{2, 0}}}, {{4}, {2, 1}, {3}}, {5, edges}).metrics;
  CHECK(scores.at("hits_at_1") == Approx(1.0 / 3));
  CHECK(scores.at("hits_at_5") == Approx(2.0 / 3));
  CHECK(scores.at("mrr") == Approx((1.0 / 3 + 1 + 0) / 3));
  CHECK(scores.at("wu_palmer") == Approx((4.0 / 6 + 1 + 2.0 / 5) / 3));
}

TEST_CASE("the evidence for a known leaf does not depend on its own parent") {
  const Tensor vectors = unit_rows(random_tensor({60, 6})).to(Device::cpu);
  const std::vector<Index> leaf{59};
  const auto evidence_under = [&](Node parent) {
    std::vector<Edge> edges{{59, parent}};
    for (Node node = 1; node < 59; ++node) edges.push_back({node, node / 3});
    return ParentEvidence(vectors, {60, edges}, indices(60))
        .for_vectors(gather_rows(vectors, leaf).to(Device::cpu), leaf);
  };
  const Candidates first = evidence_under(4);
  // This one has no other child.
  const Candidates second = evidence_under(40);
  REQUIRE(first.nodes == second.nodes);
  const Tensor differences = reshape(abs(first.features - second.features) > 1e-3,
                                     {ParentEvidence::slots, ParentEvidence::features});
  CHECK(sum(differences).item() == 0);
}

TEST_CASE("new things get their parents, and a misfiled one is found") {
  const Scratch scratch;
  const Catalogue catalogue;
  const std::string run = scratch / "run";
  const std::string edges = "data.path=" + scratch.write("edges.csv", catalogue.edges);
  const RunResult result = completed_run(
      run, {"taxonomy", edges, "data.features=" + scratch.write("features.csv", catalogue.features),
            "model.dim=8"});
  CHECK(result.metrics.at("test_hits_at_1") > 0.9);

  const std::string things = scratch.write("new.csv", catalogue.new_things);
  const Session loaded = Session::load(run);
  const Frame proposed = loaded.predict(Path(things));
  std::string parents = "name,parent\n";
  for (Index group = 0; group < 12; ++group) {
    CHECK(proposed.texts("parent1")[group] == fmt::format("g{}", group));
    CHECK(proposed.numbers("score1").at(group) > proposed.numbers("score2").at(group));
    parents += fmt::format("new{},g{}\n", group, group < 6 ? group : 0);
  }
  CHECK_HAS(horo_command(
                {"eval", run, "data.path=" + things, "data.labels=" + scratch.write("parents.csv", parents)})
                .out,
            "\"test_hits_at_1\": 0.5");
  CHECK_HAS(horo_command({"query", run, "doubtful", "-k", "1"}).out, "g3m7\tg9\tg3\tlisted");
  const LinkQuery links(loaded.model().model->link_predictor());
  const Edge pair{links.graph().names.find("g1m1"), links.graph().names.find("g2")};
  CHECK(links.about(std::vector{pair, pair}).at(1).score ==
        Approx(links.about(std::vector{pair}).at(0).score));
  CHECK(links.fit_nodes().size() == 240);
  CHECK_HAS(horo_command({"run", "taxonomy", edges, "--dry-run"}).err, "expected data.features=FILE too");
}

TEST_CASE("the taxonomy starter beats cosine similarity on the mammals", "[learns]") {
  const RunResult result = Session("taxonomy", {"data.holdout=0.3"}).fit();
  CHECK(result.metrics.at("test_mrr") > result.baselines.at("cosine").at("test_mrr") + 0.05);
  CHECK(result.metrics.at("test_distance_mrr") > 0.25);
}

}  // namespace
}  // namespace horo::testing
