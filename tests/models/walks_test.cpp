#include <horo/models/embedding/walks/relation_scores.hpp>
#include <horo/models/embedding/walks/walk_pairs.hpp>

#include "support/testing.hpp"

namespace horo::testing {
namespace {

// Papers, each with a venue and two authors from the same one of four fields. Bare ids collide across types.
struct Bibliography {
  Bibliography() {
    Random random(1);
    for (int paper = 0; paper < 400; ++paper) {
      const int field = paper % 4;
      paper_venue += fmt::format("{}\t{}\n", paper, field);
      prefixed += fmt::format("p{},v{}\n", paper, field);
      for (const Index author : {4 * random.below(15) + field, 4 * (15 + random.below(15)) + field}) {
        paper_author += fmt::format("{}\t{}\n", paper, author);
        prefixed += fmt::format("p{},a{}\n", paper, author);
      }
    }
  }

  std::string paper_author;
  std::string paper_venue;
  std::string prefixed;
};

std::unique_ptr<GraphDataset> typed_data(const std::vector<std::string>& settings) {
  const ModelContext context{&registry(), euclidean(), {}};
  return context.read<GraphDataset>(load_experiment("heterogeneous", settings, registry()).section("data"),
                                    "a graph");
}

Options walk_options(const std::string& settings) {
  return Options::check(parse_yaml(settings, {}), type::section(WalkPairs::options()), registry());
}

}  // namespace

TEST_CASE("a self-guided step has the reference probabilities") {
  constexpr int draws = 40'000;
  for (const ReferenceCase& row : reference_table("walk")) {
    std::vector<std::string> names;
    for (const double type : row.numbers("types")) names.push_back(fmt::to_string(type));
    const std::vector<double> ends = row.numbers("edges");
    std::vector<Edge> edges;
    for (std::size_t i = 0; i < ends.size(); i += 2)
      edges.push_back({static_cast<Node>(ends[i]), static_cast<Node>(ends[i + 1])});
    const Adjacency graph = Adjacency::undirected(std::ssize(names), edges);
    const NodeTypes types(names);
    const Walker walker(graph, types, Walker::Kind::self_guided);
    const std::vector<double> given = row.numbers("counts");
    const std::vector<Index> counts(given.begin(), given.end());
    std::vector<double> frequencies(names.size());
    for (int draw = 0; draw < draws; ++draw)
      frequencies[walker.self_guided_step(static_cast<Node>(row.number("node")), counts, test_random())] +=
          1.0 / draws;
    CHECK(largest_magnitude(vector_of(frequencies) - row.vector("prob")) < 0.01);
  }
}

TEST_CASE("walks follow edges, and each kind shares its steps among the types in its own way") {
  const Scratch scratch;
  // The last paper has no venue, so a meta-path ends there.
  const auto data = typed_data(
      {"data.path=" + scratch.write("edges.csv", Bibliography().prefixed + "p999,a0\n"), "data.holdout=0"});
  const Adjacency& graph = data->graph.pairs;
  const auto venue_fraction = [&](const std::string& settings) {
    const Walker walker = Walker::from(walk_options(settings), graph, data->types);
    std::vector<Index> counts(3);
    std::vector<Node> walk;
    double venues = 0;
    double steps = 0;
    bool follows_edges = true;
    for (const Node start : walker.starts()) {
      walker.walk(start, 41, test_random(), counts, walk);
      for (std::size_t i = 1; i < walk.size(); ++i, ++steps) {
        follows_edges = follows_edges && graph.contains({walk[i - 1], walk[i]});
        venues += data->labels[walk[i]] == "v" ? 1 : 0;
      }
    }
    CHECK(follows_edges);
    return venues / steps;
  };
  CHECK(venue_fraction("{walk: uniform}") == Approx(1.0 / 6).margin(0.01));
  CHECK(venue_fraction("{walk: self_guided}") == Approx(0.25).margin(0.01));
  CHECK(venue_fraction("{walk: meta_path, meta_path: [a, p, V, p, a, p, a]}") ==
        Approx(1.0 / 6).margin(0.01));
  CHECK_REFUSED(venue_fraction("{walk: meta_path, meta_path: [a, v, a]}"), "a step from 'a' to 'v'");
  CHECK_REFUSED(venue_fraction("{walk: meta_path, meta_path: [a, p]}"), "end with the first again");
  CHECK_REFUSED(venue_fraction("{walk: meta_path, meta_path: [a, q, a]}"), "received the type 'q'");
}

TEST_CASE("a node that no walk can reach is reported") {
  const Scratch scratch;
  const Outcome outcome = horo_command(
      {"run", "heterogeneous", "data.node_types=prefix", "train.epochs=1", "--out", scratch / "run",
       "data.path=" + scratch.write("edges.csv", Bibliography().prefixed + "a777,\n")});
  CHECK(outcome.status == 0);
  CHECK_HAS(outcome.err, "1 node with no edge, of which the graph says nothing: a777");
}

TEST_CASE("a negative is never the anchor, its neighbour or its positive") {
  const Scratch scratch;
  const auto data = typed_data({"data.path=" + scratch.write("edges.csv", Bibliography().prefixed)});
  WalkPairs source(walk_options("{walks: 1, length: 10, window: 2, negatives: 6, same_type: 0.5}"),
                   data->graph.pairs, data->types);
  const Index blocks =
      source.start_epoch(PointSet(random_tensor({1, 2})), 256, false, test_random(), nullptr);
  Examples examples;
  Index faults = 0;
  Index count = 0;
  for (Index block = 0; block < blocks; ++block) {
    source.draw(block, test_random(), examples);
    for (Index i = 0; i < examples.size(); ++i, ++count) {
      const auto example = std::span(examples.nodes).subspan(i * examples.width(), examples.width());
      faults += std::ranges::count_if(example.subspan(2), [&](Node node) {
        return node == example[0] || node == example[1] || data->graph.pairs.contains({example[0], node});
      });
    }
  }
  CHECK(faults == 0);
  // A walk has 18 pairs one step apart, and up to 16 two steps apart.
  CHECK(count > 18 * data->graph.nodes());
  CHECK(count <= 34 * data->graph.nodes());
}

TEST_CASE("prefixes, a file of types and a file for each relation give one network") {
  const Scratch scratch;
  const Bibliography files;
  const std::string path = "data.path=" + scratch.write("edges.csv", files.prefixed);
  const auto by_prefix = typed_data({path});
  std::string types = "Node;Type\r\n";
  for (const std::string& name : by_prefix->graph.names.all())
    types += fmt::format("{};{}\r\n", name, name[0]);
  const auto by_file = typed_data({path, "data.node_types=" + scratch.write("types.csv", types)});
  CHECK(by_file->digest == by_prefix->digest);
  const auto by_relation = typed_data(
      {fmt::format("data.relations=[{}, {}]", scratch.write("paper_author.txt", files.paper_author),
                   scratch.write("paper_venue.txt", files.paper_venue))});
  CHECK(by_relation->graph.nodes() == by_prefix->graph.nodes());
  CHECK(by_relation->types.names() == std::vector<std::string>{"paper", "author", "venue"});
  CHECK(by_relation->graph.names.find("author:3") != by_relation->graph.names.find("paper:3"));
  const auto turned = typed_data(
      {fmt::format("data.relations=[{}]",
                   scratch.write("author_paper.txt", "Paper_ID\tAuthor_ID\n" + files.paper_author)),
       "data.holdout_relation=paper-author", "data.test_path=" + scratch.write("bare.tsv", "399\t3\n")});
  CHECK(turned->types.members(turned->types.find("paper", "")).size() == 400);
  CHECK(turned->test.contains({turned->graph.names.find("paper:399"), turned->graph.names.find("author:3")}));
  CHECK(by_relation->test.size() == 2 * (160 + 80));
  CHECK(components(by_relation->graph.pairs).size() == 4);
  CHECK(typed_data({path, "data.holdout_relation=v-p"})->test.size() == 2 * 80);
  CHECK_REFUSED(typed_data({"data.path=" + scratch.write("bare.txt", files.paper_author)}),
                "received no type for");
  CHECK_REFUSED(typed_data({path, "data.node_types=" + scratch.write("few.csv", "p0,paper\n")}),
                "such as 'v0'");
}

TEST_CASE("the links of a test file never reach training, and its other pairs are the ones scored") {
  const Scratch scratch;
  const std::string path = "data.path=" + scratch.write("edges.csv", Bibliography().prefixed);
  const auto data = typed_data(
      {path, "data.test_path=" + scratch.write("test.csv", "from,to,label\nv0,p0,1\np1,v1,1\np0,v1,0\n")});
  const auto node = [&](const char* name) { return data->graph.names.find(name); };
  CHECK(!data->graph.pairs.contains({node("p0"), node("v0")}));
  CHECK(data->graph.pairs.size() == 2 * 1198);
  const Tensor positions = Tensor::zeros({data->graph.nodes(), 1}, f64);
  for (const auto& [name, position] : {std::pair{"v0", 1.0}, {"v1", 2.0}, {"p1", 9.0}})
    positions.set(node(name), position);
  CHECK(relation_aucs(PointSet(positions), pairs_by_relation(data->types, data->test.edges(),
                                                             data->graph.pairs, {1000}, data->test_non_links))
            .metrics == Metrics{{"auc", 0.5}, {"p_v_auc", 0.5}});
  for (const auto& odd : {std::pair{"P0,V0\np1,v1\n", "odd.csv:1: received 'P0'"},
                          {"p1,v1,1\np0,v0,0\n", "the graph has this edge"},
                          {"p0,v1,1\nv1,p0,0\n", "odd.csv:2: received this pair as both"},
                          {"p1,p1\n", "two different nodes"}})
    CHECK_REFUSED(typed_data({path, "data.test_path=" + scratch.write("odd.csv", odd.first)}), odd.second);
  CHECK_REFUSED(typed_data({path, "data.test_path=" + scratch.write("bad.csv", "p0,v0\np1,v9\n")}),
                "bad.csv:2: received 'v9'");
}

TEST_CASE("walks recover the fields of a bibliography in every geometry", "[learns]") {
  const std::string geometry = GENERATE("euclidean", "poincare", "lorentz");
  const Scratch scratch;
  const Metrics scores =
      completed_run(scratch / "run", {"heterogeneous", "geometry.type=" + geometry,
                                      "data.path=" + scratch.write("edges.csv", Bibliography().prefixed)})
          .metrics;
  CHECK(scores.at("p_a_auc") > 0.95);
  CHECK(scores.at("test_p_v_auc") > 0.95);
  CHECK(cells_of(
            horo_command({"query", scratch / "run", "nearest", "a6", "--type", "V", "-k", "2"}).out)[0][0] ==
        "v2");
  CHECK_HAS(horo_command({"query", scratch / "run", "nearest", "a6", "--type", "x"}).err,
            "expected one of: p, v, a");
  CHECK_HAS(read_file(scratch / "run/report.html"), "fraction of uniform walks");
  CHECK(cells_of(horo_command({"apply", scratch / "run", scratch.write("new.csv", "p500,v1\np500,a5\n")})
                     .out)[1][0] == "p500");
}

}  // namespace horo::testing
