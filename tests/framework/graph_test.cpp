#include <set>

#include <horo/framework/core/weighted_draw.hpp>
#include <horo/framework/data/graphs/edge_list_file.hpp>
#include <horo/framework/data/graphs/node_values.hpp>
#include <horo/framework/data/graphs/wordnet.hpp>
#include <horo/framework/graph/hierarchy.hpp>

#include "support/testing.hpp"

namespace horo::testing {
namespace {

struct ReadGraph {
  std::unique_ptr<GraphDataset> data;
  std::string messages;

  std::set<std::string> named(const Adjacency& pairs) const {
    std::set<std::string> texts;
    for (const Edge& pair : pairs.edges())
      texts.insert(data->graph.names[pair.from] + ">" + data->graph.names[pair.to]);
    return texts;
  }
  std::set<std::string> pairs() const { return named(data->graph.pairs); }
};

ReadGraph read_graph_source(const Options& source) {
  ReadGraph read;
  const auto keep = [&](const std::string& text) { read.messages += text + "\n"; };
  read.data = ModelContext{&registry(), nullptr, {.log = {keep, keep}}}.read<GraphDataset>(source, "a graph");
  return read;
}

ReadGraph read_graph(const std::string& type, const std::string& text,
                     const std::vector<std::string>& settings = {}) {
  const Scratch scratch;
  return read_graph_source(data_settings(type, scratch.write("edges.txt", text), settings, registry()));
}

TEST_CASE("an adjacency gives its union, its in-degrees and its edges by index") {
  const Adjacency a(3, std::vector<Edge>{{0, 2}, {2, 0}, {2, 1}});
  const Adjacency b(5, std::vector<Edge>{{0, 1}, {2, 1}, {4, 1}});
  const std::vector<Edge> both{{0, 1}, {0, 2}, {2, 0}, {2, 1}, {4, 1}};
  CHECK(a.with(b).edges() == both);
  CHECK(b.with(a).edges() == both);
  CHECK(a.with(b).in_degrees() == std::vector<double>{1, 3, 1, 0, 0});
  for (Index i = 0; i < 5; ++i) CHECK(a.with(b).edge(i) == both[i]);
}

TEST_CASE("edge lists give one graph however they are written") {
  const std::string text = GENERATE(
      "b\ta\nc\ta\nd\tb\n", "b,a\r\nc,a\r\nd,b\r\n", "b a\nc  a\nd b", "Child;Parent\nb;a\n\nc;a\nd;b\n",
      "parent,child\na,b\na,c\nb,d\n", "id1,id2,weight\nb,a,1\nc,a,1\nd,b,1\n",
      "# Directed graph\n# FromNodeId\tToNodeId\nb\ta\nc\ta\nd\tb\n", ",source,target\n0,b,a\n1,c,a\n2,d,b\n",
      "My taxonomy\n\nchild,parent\na,\nb,a\nc,a\nd,b\n", "b,a\nc,a\nd,b\nd,a\nb,a\n");
  INFO(text);
  const ReadGraph read = read_graph("hierarchy", text);
  CHECK(read.pairs() == std::set<std::string>{"b>a", "c>a", "d>a", "d>b"});
  CHECK(read.named(read.data->graph.parents) == std::set<std::string>{"b>a", "c>a", "d>b"});
}

TEST_CASE("an edge list that is ambiguous or wrong is refused with the cause") {
  CHECK_REFUSED(read_graph("hierarchy", "animal,group\nb,a\nc,a\n"), "set data.header");
  CHECK_REFUSED(read_graph("network", "a\nb\n"), "expected two nodes in each row");
  CHECK_REFUSED(read_graph("network", "a,b,1\nb,c,-2\n"),
                ":2: column 3: received '-2', expected a weight above 0");
  CHECK_REFUSED(read_graph("network", "a,b,n/a\nb,c,2\nc,d,1\n"), ":1: column 3: received 'n/a'");
  CHECK_REFUSED(read_graph("network", "7,8,n/a\n1,2,2\n2,3,1\n"), ":1: column 3: received 'n/a'");
  CHECK_REFUSED(read_graph("hierarchy", "a,b\nb,c\nc,a\nd,a\n"), "'a' → 'b' → 'c' → 'a'");
}

TEST_CASE("a hierarchy given from parent to child points to the option that reverses it") {
  const std::string text = "a,b\na,c\na,d\n";
  CHECK_HAS(read_graph("hierarchy", text).messages,
            "3 roots and 1 leaf; if its edges go from parent to child, set data.reverse=true");
  CHECK(read_graph("hierarchy", text, {"data.reverse=true"}).pairs() ==
        std::set<std::string>{"b>a", "c>a", "d>a"});
}

TEST_CASE("ids that pandas wrote as floats are the same nodes, and doubtful names get a warning") {
  CHECK(read_graph("hierarchy", "id,parent_id\n1,\n2,1.0\n3,2.0\n").pairs() ==
        std::set<std::string>{"2>1", "3>1", "3>2"});
  CHECK(read_graph("hierarchy", "1.0,1\n1.1,1\n").pairs() == std::set<std::string>{"1.0>1", "1.1>1"});
  CHECK_HAS(read_graph("hierarchy", "b,a\nc,a\nd,B\n").messages, "different nodes: 'b' and 'B'");
  CHECK_HAS(read_graph("hierarchy", "b x,a\nc,a\nd,b\u00A0x\n").messages, "in letter case, spaces");
  CHECK_HAS(read_graph("hierarchy", "child,parent\nb,a\nchild,parent\nc,a\n").messages,
            ":3: 'child' and 'parent' look like headings");
}

TEST_CASE("the values of nodes are found in any order of columns") {
  NodeNames names;
  for (const char* name : {"0", "1", "2"}) names.add(name);
  const Scratch scratch;
  const auto read = [&](const char* text) {
    return read_node_values(TextInput::of_file(scratch.write("labels.csv", text)), "label", names, {});
  };
  for (const char* text : {"2,0\n1,1\n0,1\n", "0,2\n1,1\n1,0\n", "Label;Node\n0;2\n1;1\n1;0\n",
                           ",paper,topic\n0,2,0\n1,1,1\n2,0,1\n", "index,paper,label\n0,2,0\n1,1,1\n2,0,1\n",
                           "node,label\n2.0,0\n1.0,1\n0.0,1\n", "year,id,LABEL\n7,2,0\n8,1,1\n9,0,1\n"}) {
    INFO(text);
    CHECK(read(text) == std::vector<std::string>{"1", "1", "0"});
  }
  CHECK_REFUSED(read("id,year,topic\n0,7,a\n"), "or a column headed 'label'");
  CHECK_REFUSED(read("row,paper,label\n0,2,a\n1,1,b\n2,0,b\n"), "nodes in both column 1 and column 2");
  std::string warning;
  Log log;
  log.warn = [&](const std::string& text) { warning = text; };
  read_node_values(TextInput::of_file(scratch.write("labels.csv", "2x,a\n1,a\n0,b\n")), "label", names, log);
  CHECK_HAS(warning, "left out: 2x");
  CHECK_REFUSED(read("0\n1\n"), "received 1 column");
}

TEST_CASE("weights follow their pairs, and repeated lines add up") {
  const ReadGraph read = read_graph("network", "a,b,1\nb,c,2\nb,c,3\n", {"data.holdout=0"});
  CHECK(read.data->weights == std::vector<double>{1, 1, 5, 5});
}

TEST_CASE("no held-out link reaches training, from a file with repeated and reversed lines") {
  std::string text;
  for (int node = 0; node < 60; ++node) {
    for (const int step : {1, 2, 5})
      text += fmt::format("{0} {1}\n{1} {0}\n{0} {1}\n", node, (node + step) % 60);
  }
  const ReadGraph read = read_graph("network", text, {"data.holdout=0.2"});
  const GraphDataset& data = *read.data;
  CHECK(data.test.size() == 2 * 36);
  CHECK(data.validation.size() == 2 * 18);
  CHECK(data.graph.pairs.with(data.test).with(data.validation).size() == 2 * 180);
  CHECK(data.graph.pairs.size() == 2 * (180 - 36 - 18));
  CHECK(components(data.graph.neighbours()).size() == 1);
}

TEST_CASE("the closure and the direct edges of random DAGs agree with a plain search") {
  constexpr Node nodes = 40;
  std::vector<Edge> edges;
  for (int i = 0; i < 90; ++i) {
    const auto child = static_cast<Node>(1 + test_random().below(nodes - 1));
    edges.push_back({child, static_cast<Node>(test_random().below(child))});
  }
  const Adjacency given(nodes, edges);
  const Closure closure = transitive_closure(given, 10'000).value_or(Closure{});
  REQUIRE(closure.ancestors.nodes() == nodes);
  for (Node node = 0; node < nodes; ++node) {
    Search search(nodes);
    search.spread(given, {&node, 1});
    for (Node other = 0; other < nodes; ++other) {
      const bool is_implied = std::ranges::any_of(closure.ancestors[node], [&](Node between) {
        return closure.ancestors.contains({between, other});
      });
      CHECK(closure.ancestors.contains({node, other}) == (search.hops[other] > 0));
      CHECK(closure.parents.contains({node, other}) == (search.hops[other] > 0 && !is_implied));
    }
  }
  CHECK(!transitive_closure(given, 10));
}

TEST_CASE("WordNet's files give synsets named by lemma and sense, whole or under a root") {
  const Scratch scratch;
  scratch.write("data.noun",
                "  1 A licence, on lines that start with two spaces.\n"
                "00000010 03 n 01 entity 0 000 | all\n"
                "00000020 05 n 02 Dog 0 hound 0 001 @ 00000010 n 0000 | an animal\n"
                "00000030 05 n 01 dog 1 002 @ 00000010 n 0000 ~ 00000020 n 0000 | a person\n"
                "00000040 05 n 01 Laika 0 001 @i 00000020 n 0000 | one dog\n");
  scratch.write("index.noun",
                "  1 A licence.\ndog n 2 1 @ 2 0 00000030 00000020\nentity n 1 0 1 0 00000010\n"
                "hound n 1 1 @ 1 0 00000020\nlaika n 1 1 @ 1 0 00000040\n");
  const auto read = [&](const std::string& root) {
    return read_graph_source(
               data_settings("wordnet", "",
                             {"data.folder=" + scratch / "", "data.closure=false", "data.root=" + root},
                             registry()))
        .pairs();
  };
  CHECK(read("null") ==
        std::set<std::string>{"dog.n.01>entity.n.01", "dog.n.02>entity.n.01", "laika.n.01>dog.n.02"});
  CHECK(read("dog.n.02") == std::set<std::string>{"laika.n.01>dog.n.02"});
  CHECK_REFUSED(read("dog.n.03"), "dog.n.03");
  scratch.write("index.noun", "dog n 2 16666666666666666666666 @ 2 0 00000030\n");
  CHECK_REFUSED(read("null"), "index.noun:1: received");
  CHECK_REFUSED(
      read_graph_source(data_settings("wordnet", "", {"data.folder=" + scratch / "none"}, registry())),
      "apt-get install wordnet-base");
}

TEST_CASE("weighted draws follow the weights, and never give an item of weight zero") {
  std::vector<double> weights(10, 0.1);
  weights[3] = 1.1;
  weights.push_back(0);
  const WeightedDraw draw(weights);
  std::vector<double> frequencies(weights.size());
  for (int i = 0; i < 100'000; ++i) frequencies.at(draw(test_random())) += 1e-5;
  CHECK(frequencies.back() == 0);
  CHECK_CLOSE(vector_of(frequencies) * 2, weights, 0.02);
}

}  // namespace
}  // namespace horo::testing
