#include <numbers>

#include <horo/framework/geometry/geometries.hpp>
#include <horo/framework/graph/length_graph.hpp>
#include <horo/models/distances/sarkar.hpp>

#include "support/testing.hpp"

namespace horo::testing {
namespace {

std::string as_matrix(const Tensor& distances) {
  std::string text = "name";
  for (Index j = 0; j < distances.width(); ++j) text += fmt::format(",n{}", j);
  for (Index i = 0; i < distances.size(); ++i) {
    if (i % distances.width() == 0) text += fmt::format("\nn{}", i / distances.width());
    text += fmt::format(",{}", distances.at(i));
  }
  return text + "\n";
}

Tensor distances_among(const Tensor& points) {
  return points.manifold()->distance(expand_dims(points, 1), points);
}

// Binary trees of depth 3 on a cycle, or one ternary tree if the cycle has one node.
std::string ring_of_trees(int ring) {
  const int branching = ring > 1 ? 2 : 3;
  const int size = ring > 1 ? 15 : 121;
  std::string text = "source,target\n";
  for (int root = 0; root < ring; ++root) {
    if (ring > 1) text += fmt::format("{}_0,{}_0\n", root, (root + 1) % ring);
    for (int node = 1; node < size; ++node)
      text += fmt::format("{0}_{1},{0}_{2}\n", root, node, (node - 1) / branching);
  }
  return text;
}

RunResult embedded(const Scratch& scratch, const std::string& text, std::vector<std::string> settings) {
  settings.insert(settings.begin(), {"distances", "data.path=" + scratch.write("metric.csv", text),
                                     "train.epochs=16", "--force"});
  return completed_run(scratch / "run", settings);
}

TEST_CASE("shortest paths and nearest nodes are those of Floyd and Warshall") {
  constexpr Node nodes = 30;
  const bool has_lengths = GENERATE(false, true);
  std::vector<Edge> edges(60);
  std::vector<double> lengths;
  Tensor wanted = where(Tensor::identity(nodes, DType::boolean), 0, Tensor::full({nodes, nodes}, 1e9, f64));
  for (Edge& edge : edges) {
    edge = {static_cast<Node>(test_random().below(nodes - 1)),
            static_cast<Node>(test_random().below(nodes - 1))};
    lengths.push_back(has_lengths ? test_random().uniform(0, 3) : 2);
    for (const Index at : {edge.from * nodes + edge.to, edge.to * nodes + edge.from})
      wanted.set(at, std::min(wanted.at(at), lengths.back()));
  }
  for (Index via = 0; via < nodes; ++via)
    wanted = minimum(wanted, slice(wanted, 1, via, via + 1) + slice(wanted, 0, via, via + 1));
  const LengthGraph graph(nodes, edges, lengths);
  for (Node source = 0; source < nodes; ++source) {
    std::vector<double> row = slice(wanted, 0, source, source + 1).to_vector();
    CHECK_CLOSE(clamp(vector_of(graph.paths_from(source).lengths), 0, 1e9), row, 1e-15);
    std::ranges::sort(row);
    for (Index rank = 1; const LengthGraph::Reach& near : graph.nearest(source, 4))
      CHECK(near.length == Approx(row[rank++]));
  }
}

TEST_CASE("Sarkar's construction keeps edges, and a path loses at most its bound at each node") {
  constexpr Node nodes = 40;
  constexpr double stretch = 6;
  std::vector<Edge> edges;
  for (Node node = 1; node < nodes; ++node) edges.push_back({node, (node - 1) / 3});
  const LengthGraph tree(nodes, edges, std::vector<double>(edges.size(), 1));
  CHECK(central_node(tree, 39) == 0);
  const ManifoldPtr ball = poincare();
  const Tensor found =
      distances_among(sarkar_points(tree.paths_from(0), *ball, GENERATE(2, 5), stretch, test_random()));
  const double most_lost = -2 * std::log(std::sin(std::numbers::pi / 4)) + 0.01;
  for (Node source = 0; source < nodes; ++source) {
    for (Index other = 0; const double hops : tree.paths_from(source).lengths) {
      const double lost = stretch * hops - found.at(Index{source} * nodes + other++);
      CHECK((lost > -1e-6 && lost <= std::max(0.0, hops - 1) * most_lost + 1e-6));
    }
  }
}

TEST_CASE("auto recovers a sphere, a plane grid, a tree and a ring of trees from their distances",
          "[learns][long]") {
  const Scratch scratch;
  const Tensor directions = Tensor::normal({80, 3}, 1, test_random(), f64);
  const RunResult globe = embedded(
      scratch,
      as_matrix(distances_among(sphere(1e-6)->from_ambient(1e3 * directions / norm(directions, Axis::keep)))),
      {"model.dim=2"});
  CHECK(globe.geometry == "sphere");
  CHECK(globe.distance_scale / std::sqrt(-globe.embedding_c) == Approx(1000).epsilon(1e-3));
  CHECK(globe.verdict->finding == "better");

  const Tensor cell = cast(Tensor::arange(81), f64);
  const RunResult grid = embedded(
      scratch,
      as_matrix(distances_among(stack({floor(cell / 9), cell - 9 * floor(cell / 9)}, 1).on(euclidean()))),
      {"model.dim=4"});
  CHECK(grid.geometry == "euclidean");
  CHECK(grid.metrics.at("distortion") < 1e-5);

  const RunResult tree = embedded(scratch, ring_of_trees(1), {"model.dim=4"});
  CHECK(tree.geometry == "poincare");
  CHECK(tree.metrics.at("distortion") < 0.005);

  const RunResult ring = embedded(scratch, ring_of_trees(20), {"model.dim=4", "train.epochs=48"});
  CHECK(ring.search->candidates.front().signature == "poincare 2 × sphere 2");
  CHECK(ring.search->margin > 0);
  CHECK(ring.metrics.at("distortion") < 0.6 * ring.baselines.at("stress").at("distortion"));
}

TEST_CASE("exported and queried distances are in the input's unit, and have the reported distortion") {
  const Scratch scratch;
  const RunResult result = embedded(scratch, "from,to,length\na,b,300\nb,c,400\nc,d,100\nb,e,250\ne,d,600\n",
                                    {"geometry={type: product, factors: [{type: lorentz, dim: 2}, {type: "
                                     "sphere, dim: 2}, {type: euclidean, dim: 1}]}"});
  CHECK(cells_of(read_file(scratch / "run/embedding.tsv"))[0] ==
        std::vector<std::string>{"name", "x1", "x2", "x3", "x4", "x5", "x6", "x7"});
  const RunResult stored = RunResult::read(scratch / "run/result.json");
  CHECK(stored.factors.at(1).columns == std::vector<std::string>{"x4", "x5", "x6"});
  CHECK(stored.factors.at(1).curvature > 0);
  REQUIRE(
      horo_command({"export", scratch / "run", "--format", "distances", "--out", scratch / "d.npy"}).status ==
      0);
  const std::string bytes = read_file(scratch / "d.npy");
  const Tensor found = Tensor::empty({5, 5}, f64);
  std::ranges::copy(std::as_bytes(std::span(bytes)).last(found.bytes().size()), found.bytes().begin());
  const Tensor wanted({5, 5}, {0,   300, 700, 800, 550, 300, 0,   400, 500, 250, 700, 400, 0,
                               100, 650, 800, 500, 100, 0,   600, 550, 250, 650, 600, 0});
  const Tensor same = Tensor::identity(5, f64);
  const Tensor ratios = (found + same) / (wanted + same);
  CHECK(sum(abs(ratios - 1)).item() / 20 == Approx(result.metrics.at("distortion")).margin(1e-6));
  CHECK(result.metrics.at("distortion") < 0.03);
  CHECK_CLOSE(numbers_of("d\n" + horo_command({"query", scratch / "run", "distance", "a", "c"}).out),
              std::vector{found.at(2)}, 1e-6);
  const Input other(Path(scratch.write("other.csv", "from,to,length\na,c,350\n")));
  CHECK(Session::load(scratch / "run").evaluate(other).at("distortion") ==
        Approx(found.at(2) / 350 - 1).epsilon(1e-6));
  CHECK_HAS(horo_command({"apply", scratch / "run", scratch.write("new.csv", "from,to\nf,a\n")}).err,
            "edges without lengths");
  CHECK_HAS(horo_command({"export", scratch / "run", "--format", "word2vec", "--out", scratch / "v"}).err,
            "expected flat or hyperbolic ones");
}

TEST_CASE("landmarks embed a graph about as well as all pairs, and new nodes are placed by their edges",
          "[learns][long]") {
  const Scratch scratch;
  const std::vector<std::string> settings{"geometry.type=product", "model.dim=4"};
  const double with_all = embedded(scratch, ring_of_trees(20), settings).metrics.at("distortion");
  CHECK(embedded(scratch, ring_of_trees(20), {settings[0], settings[1], "data.landmarks=150"})
            .metrics.at("distortion") < 1.25 * with_all);

  const Session session = Session::load(scratch / "run");
  const Embedding old = session.embedding();
  const Embedding placed =
      session.transform(Input(Path(scratch.write("new.csv", "source,target\nnew,3_0\n"))));
  REQUIRE(placed.names == std::vector<std::string>{"new"});
  const auto distance_to = [&](const char* name) {
    const Index row = std::ranges::find(old.names, name) - old.names.begin();
    return session.result().distance_scale *
           old.values.manifold()
               ->distance(placed.values.on(nullptr), slice(old.values, 0, row, row + 1))
               .item();
  };
  CHECK(distance_to("3_0") < std::min(distance_to("3_1"), distance_to("4_0")));
  CHECK(distance_to("9_14") == Approx(10).margin(1));
}

TEST_CASE("one tiny distance does not spoil the others", "[learns]") {
  const Scratch scratch;
  const char* tiny = GENERATE("0", "2e-16", "1e-6", "1e-3");
  const std::string tree = fmt::format("((A:0.1,B:0.2):0.3,(C:0.3,D:0.4):0.5,(E:0.1,F:{}):0.2);", tiny);
  CHECK(embedded(scratch, tree, {}).metrics.at("distortion") < 0.01);
  CHECK(embedded(scratch, tree, {"geometry.type=euclidean"}).metrics.at("distortion") < 0.15);
}

TEST_CASE("the same lengths are read from each way of writing them") {
  const Scratch scratch;
  const auto [name, text] = GENERATE(Catch::Generators::table<const char*, const char*>(
      {{"a.csv", "from,to,weight,distance_km\n0,1,9,1\n1,2,9,1\n2,3,9,1\n3,3,9,0\n"},
       {"a.csv", "0,1,2,3\n1,0,1,2\n2,1,0,1\n3,2,1,0\n"},
       {"a.csv", ",a,b,c,d\na,0,,,\nb,1,0,,\nc,2,1,0,NA\nd,3,2,1,0\n"},
       {"a.csv", "0,1,3\n1,0,2\n3,2,0\n"},
       {"a.json",
        R"({"nodes": [{"id": 0}, {"id": 1}, {"id": 2}], "links": [{"source": 0, "target": 1, "weight": 7, "length": 1},
         {"source": 1, "target": 2, "weight": 7, "length": 2}, {"source": 0, "target": 2, "weight": 7, "length": 5}]})"}}));
  CAPTURE(text);
  const std::string facts = horo_command({"inspect", scratch.write(name, text), "data.type=metric"}).out;
  CHECK_HAS(facts, "typical distance  2\n");
  CHECK_HAS(facts, "longest distance  3\n");
}

TEST_CASE("a metric that is not one is refused, and missing paths are warned of") {
  const Scratch scratch;
  const auto error_for = [&](const std::string& name, const std::string& text) {
    return horo_command({"run", "distances", "data.path=" + scratch.write(name, text), "--dry-run"}).err;
  };
  CHECK_HAS(error_for("a.csv", ",a,b,c,d\na,0,1,2,3\nb,1,0,2,3\nc,2,2,0,3\nd,3,3,9,0\n"),
            "received 3 from 'c' to 'd' and 9 back");
  CHECK_HAS(error_for("b.csv", ",a,b,c,d\na,1,.5,.2,.3\nb,.5,1,.2,.3\nc,.2,.2,1,.3\nd,.3,.3,.3,1\n"),
            "a matrix of similarities");
  CHECK_HAS(error_for("c.csv", "from,to,length\na,b,1\nb,c,-2\n"), "a length from 0");
  CHECK_HAS(error_for("d.nwk", "((a:1,b):2,c:1);"), "the branch above 'b': received no length");
  CHECK_HAS(error_for("f.csv", "from,to,similarity\na,b,.9\nb,c,.2\n"), "a larger one is further");
  CHECK_HAS(error_for("g.csv", "from,to,road,minutes\na,b,A1,9\nb,c,A2,2\n"), "'minutes' is not used");
  CHECK_HAS(error_for("h.json", R"({"a": {"b": {"length": 2}}, "b": {"c": {}}})"),
            "no number for the length");
  CHECK_HAS(error_for("i.csv", ",A,b,c,d\na,0,1,2,3\nb,1,0,2,3\nc,2,2,0,3\nd,3,3,3,0\n"),
            "the column 'A' and no such row");
  CHECK_HAS(error_for("e.csv", "from,to\na,b\nb,c\nx,y\n"), "the graph has 2 components");
}

}  // namespace
}  // namespace horo::testing
