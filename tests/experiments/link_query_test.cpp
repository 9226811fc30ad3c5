#include "support/testing.hpp"

namespace horo::testing {
namespace {

// It scores a pair by a table, and shortlists every node.
class TablePredictor final : public FittedLinkModel {
 public:
  TablePredictor(const Graph& graph, std::vector<Edge> held_out, Tensor table)
      : FittedLinkModel(graph, graph.as_pairs(std::move(held_out))), table_(std::move(table)) {}

  std::vector<double> scores(std::span<const Edge> pairs) const override {
    std::vector<double> all(pairs.size());
    std::ranges::transform(pairs, all.begin(),
                           [&](Edge pair) { return table_.at(pair.from * table_.width() + pair.to); });
    return all;
  }
  bool is_calibrated() const override { return true; }
  std::vector<std::vector<Node>> shortlists(std::span<const Node> anchors, Index /*count*/,
                                            const Filter& is_allowed) const override {
    std::vector<std::vector<Node>> lists(anchors.size());
    for (std::size_t i = 0; i < anchors.size(); ++i) {
      for (Node other = 0; other < graph().nodes(); ++other) {
        if (is_allowed(anchors[i], other)) lists[i].push_back(other);
      }
    }
    return lists;
  }

 private:
  Tensor table_;
};

TEST_CASE("a hierarchy's answers tell listed, implied and guessed pairs apart") {
  using enum LinkAnswer::Status;
  // The edge from 3 to 2 was held out, and with it the pair of 3 and 0.
  const Graph graph = Graph::from({"", NodeNames({"0", "1", "2", "3", "4"}), {{1, 0}, {2, 0}, {3, 4}}, {}},
                                  {.is_hierarchy = true, .closed = true, .directed = true}, {});
  const Tensor table = Tensor::full({5, 5}, 1, f64);
  table.set(3 * 5 + 1, 2);
  table.set(3 * 5 + 4, -3);
  table.set(1 * 5 + 2, -1);
  const LinkQuery links(std::make_unique<TablePredictor>(graph, std::vector<Edge>{{3, 2}, {3, 0}}, table));
  const std::vector<LinkAnswer> answers =
      links.about(std::vector<Edge>{{3, 2}, {3, 0}, {3, 1}, {1, 2}, {0, 3}});
  const std::array statuses{listed, implied, guessed, not_guessed, not_guessed};
  for (std::size_t i = 0; i < statuses.size(); ++i) CHECK(answers[i].status == statuses.at(i));
  CHECK(answers[2].probability.value() == Approx(1 / (1 + std::exp(-2))));
  CHECK(!answers[1].probability);

  std::vector<Node> parents;
  for (const LinkAnswer& answer : links.parents(std::vector<Node>{3, 0}, 5))
    parents.push_back(answer.pair.to);
  CHECK(parents == std::vector<Node>{1, 2, 4, 4});
  const LinkAnswer worst = links.doubtful(std::vector<Node>{0, 1, 2, 3, 4}, 1).at(0);
  CHECK((worst.pair == Edge{3, 4} && worst.instead == 1));
}

TEST_CASE("the likeliest missing links of a network are found, even if one node has them all") {
  EdgeList ring;
  for (int node = 0; node < 40; ++node) ring.add(std::to_string(node), std::to_string((node + 1) % 40));
  const Graph graph = Graph::from(ring, {}, {});
  const Tensor table = random_tensor({40, 40});
  for (Index other = 0; other < 40; ++other)
    table.set(Index{7} * 40 + other, 10 + static_cast<double>(other));
  const std::vector<LinkAnswer> best =
      LinkQuery(std::make_unique<TablePredictor>(graph, std::vector<Edge>{{7, 39}}, table)).missing(30);
  REQUIRE(best.size() == 30);
  for (Node k = 0; k < 30; ++k) CHECK((best[k].pair == Edge{7, 38 - k}));
}

TEST_CASE("questions come from a file too, and a mistyped name is found with its line") {
  const Scratch scratch;
  const std::string run = scratch / "run";
  const std::string starter = GENERATE("hierarchy", "cones");
  completed_run(
      run,
      {starter, "data.holdout=0",
       "data.path=" +
           scratch.write(
               "t.tsv",
               "child\tparent\ndog\tanimal\ncat, wild\tanimal\npuppy\tdog\nanimal\tthing\nrock\tthing\n")});
  const auto ask = [&](const std::string& question, const std::string& text) {
    return horo_command({"query", run, question, "--file", scratch.write("names.txt", text), "-k", "1"});
  };
  const auto kinds = cells_of(ask("kind-of", "child;parent\npuppy;dog\n\npuppy;thing\nrock;dog\n").out);
  REQUIRE(kinds.size() == 4);
  CHECK((kinds[1][2] == "listed" && kinds[2][2] == "implied" && kinds[3][2] == "not guessed"));
  CHECK(ask("nearest", "name\ncat, wild\n").out ==
        "cat, wild\t" + horo_command({"query", run, "nearest", "cat, wild", "-k", "1"}).out);
  for (const char* text : {",Parent,Child\n0,dog,puppy\n", "Product,Category\npuppy,dog\n"})
    CHECK_HAS(ask("kind-of", text).out, "puppy\tdog\tlisted");
  CHECK_HAS(ask("parents", "My list\n\nName\npuppy\n").out, "puppy\tdog\tlisted");
  const std::string error = ask("parents", "dog\npupy\n").err;
  CHECK_HAS(error, "names.txt:2: ");
  CHECK_HAS(error, "Did you mean 'puppy'?");
}

}  // namespace
}  // namespace horo::testing
