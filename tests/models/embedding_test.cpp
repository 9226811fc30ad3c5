#include <horo/framework/data/graphs/edge_list_file.hpp>
#include <horo/framework/geometry/geometries.hpp>
#include <horo/framework/metrics/link_scores.hpp>
#include <horo/models/pairs/angular_step.hpp>
#include <horo/models/pairs/fused_trainer.hpp>
#include <horo/models/pairs/graph_pairs.hpp>

#include "support/testing.hpp"

namespace horo::testing {
namespace {

RunResult train_embedding(const Scratch& scratch, const std::string& name,
                          const std::vector<std::string>& overrides) {
  return run_experiment(load_experiment(name, overrides, registry()), {scratch / "run"}, registry()).result;
}

TEST_CASE("the softmax loss and its gradient match the reference") {
  for (const ReferenceCase& row : reference_table("softmax_loss")) {
    const Tensor points = row.matrix("points", 2).on(poincare()).track();
    const DistanceLoss loss{
        .logits = {.power = row.number("power"), .temperature = 1 / row.number("factor")}};
    Tape tape;
    const Tensor value = Examples{3, {0, 1, 2, 3, 4}}.loss(loss, points, 0, 1);
    tape.backward(value);
    CHECK_CLOSE(value, row.numbers("loss"), 1e-12);
    CHECK_CLOSE(points.grad(), row.numbers("dloss_dpoints"), 1e-12);
  }
}

TEST_CASE("a fused step is the tape's gradient, taken by Riemannian SGD, and the plain angular step") {
  const ManifoldPtr manifold =
      GENERATE(euclidean(), poincare(0.3), lorentz(2), sphere(3), stereographic(0), stereographic(-0.5),
               product({{lorentz(2), 1}, {sphere(0.7), 1}}), product({{euclidean(), 2}, {poincare(), 1}}));
  const DistanceLoss loss = GENERATE(
      DistanceLoss{.logits = {.temperature = 2}}, DistanceLoss{.logits = {.power = 2, .temperature = 4}},
      DistanceLoss{.logits = {.power = 1.5, .temperature = 3}},
      DistanceLoss{DistanceLoss::Kind::fermi_dirac, {.temperature = 2}},
      DistanceLoss{.logits = {.temperature = 2, .nearness = Nearness::inner_product}});
  if (loss.logits.nearness == Nearness::inner_product && !manifold->is_flat()) return;
  const Index dim = GENERATE(2, 10, 19);
  constexpr double rate = 0.3;
  const double angular_rate = GENERATE(0.0, 0.4);
  // Near enough to each other that no negative is negligible.
  const Tensor start = manifold->from_tangent(random_tensor({12, dim}) * (1.5 / std::sqrt(dim)));
  const Examples example{9, {4, 0, 1, 2, 3, 5, 6, 7, 8, 9, 10}};

  const Tensor plain = start.clone().track();
  Sgd sgd({{"points", plain}}, {.lr = rate});
  Tape tape;
  const Tensor plain_loss = example.loss(loss, plain, 0, 1);
  tape.backward(plain_loss);
  std::optional<AngularStep> turn;
  if (manifold->has(Ability::hyperbolic_coordinates)) turn.emplace(plain, loss, example, 0, 1, angular_rate);
  sgd.step();
  if (turn) turn->take();

  const Tensor fused = start.clone();
  const PointSet table(fused);
  CHECK_CLOSE(Tensor::scalar(FusedTrainer(table, loss, f64).descend(example, {rate, angular_rate})),
              plain_loss, 1e-12);
  table.write_to(fused);
  CHECK_CLOSE(fused - start, plain - start, 1e-10);
}

TEST_CASE("an angular step closes a lone pair's angle by its rate, and keeps the radii") {
  // The negative lies on the anchor's own ray, where it has no gradient in direction and takes all the
  // probability.
  constexpr double angle = 0.01;
  const ManifoldPtr ball = poincare();
  const Tensor points =
      ball->from_tangent(Tensor({3, 2}, {20, 0, 20 * std::cos(angle), 20 * std::sin(angle), 20.5, 0}));
  const PointSet table(points);
  FusedTrainer(table, {}, f64).descend({1, {0, 1, 2}}, {0, 0.25});
  CHECK(std::atan2(table.table()->row(1)[1], table.table()->row(1)[0]) == Approx(0.75 * angle).epsilon(1e-4));
  CHECK(table.radius(0) == Approx(20));
  CHECK(table.radius(1) == Approx(20));
}

TEST_CASE("a node with many relatives gets fewer hard negatives") {
  EdgeList star;
  for (int leaf = 0; leaf < 40; ++leaf) star.add("hub", std::to_string(leaf));
  for (int other = 0; other < 5000; ++other) star.add("far", fmt::format("o{}", other));
  const Graph graph = Graph::from(star, {}, {});
  const std::vector<Edge> pairs(50, {0, 1});
  GraphPairs source(graph, pairs, {}, {.negatives = 20, .hard = 0.8, .hard_pool = 1, .hard_limit = 10},
                    test_random());
  source.start_epoch(PointSet(random_tensor({graph.nodes(), 2})), 50, false, test_random(), nullptr);
  Examples examples;
  source.draw(0, test_random(), examples);
  // 0.8 × 10 / 40 of the 20.
  CHECK(std::ranges::count(examples.nodes, examples.nodes[2]) / 50 == 4);
}

TEST_CASE("sampled pairs come as often as their weights say, and never from a node without negatives") {
  // Node 3 is related to all others.
  const Adjacency related(4, std::vector<Edge>{{1, 0}, {2, 0}, {2, 1}, {3, 0}, {3, 1}, {3, 2}});
  const double balance = GENERATE(0.0, 1.0);
  const auto order = sampled_pairs(related, balance);
  CHECK(order->size() == 3);
  CHECK(order->anchors() == std::vector<Node>{1, 2});
  std::vector<Edge> drawn(30'000);
  for (std::size_t first = 0; first < drawn.size(); first += 3) {
    order->start_epoch(test_random());
    order->copy(0, std::span(drawn).subspan(first, 3));
  }
  const auto share = [&](Edge pair) { return static_cast<double>(std::ranges::count(drawn, pair)) / 30'000; };
  CHECK(share({1, 0}) == Approx(balance == 0 ? 1.0 / 3 : 0.5).margin(0.01));
  CHECK(share({2, 0}) == Approx(share({2, 1})).margin(0.015));
  CHECK(share({1, 0}) + share({2, 0}) + share({2, 1}) == Approx(1));
}

TEST_CASE("a hierarchy is learned from sampled pairs too", "[learns]") {
  CHECK(train_embedding(Scratch(), "hierarchy", {"model.shuffle_limit=0"}).metrics.at("map") >= 0.985);
}

TEST_CASE("a large closure is stored as its edges, and comes back whole", "[learns][long]") {
  // Two chains under one root have 3,200 × 3,201 pairs.
  std::string edges = "a1,root\nb1,root\n";
  for (int i = 2; i <= 3200; ++i) edges += fmt::format("a{0},a{1}\nb{0},b{1}\n", i, i - 1);
  const Scratch scratch;
  const RunResult result = completed_run(
      scratch / "run", {"hierarchy", "data.path=" + scratch.write("edges.csv", edges), "train.epochs=0"});
  CHECK(result.metrics.at("auc") > 0.5);
  CHECK(std::filesystem::file_size(scratch / "run/checkpoint.safetensors") < 4'000'000);
  CHECK(cells_of(read_file(scratch / "run/split.tsv")).size() == 1 + 6400);
  const Graph graph = Graph::load(Archive::read(scratch / "run/checkpoint.safetensors").under("setup."));
  CHECK(graph.pairs.size() == 3200 * 3201);
  CHECK(graph.pairs.contains({graph.names.find("b3200"), graph.names.find("b1")}));

  Graph lacking_one = graph;
  std::vector<Edge> pairs = graph.pairs.edges();
  pairs.pop_back();
  lacking_one.pairs = graph.as_pairs(std::move(pairs));
  CHECK(Graph::load(lacking_one.save()).pairs.size() == 3200 * 3201 - 1);
}

TEST_CASE("the automatic start is twice as large for a hierarchy of 40 levels") {
  std::string edges;
  for (int i = 1; i < 40; ++i) edges += fmt::format("a{0},a{1}\nleaf{0},a{0}\n", i, i - 1);
  const Scratch scratch;
  const auto start_with = [&, path = scratch.write("edges.csv", edges)](const std::string& scale) {
    BuiltModel built(
        load_experiment("hierarchy", {"data.path=" + path, "model.start_scale=" + scale}, registry()),
        registry(), {});
    built.prepare();
    return built.parameters().front().value.to_vector();
  };
  CHECK(start_with("auto") == start_with("2"));
  CHECK(start_with("auto") != start_with("1"));
}

TEST_CASE("the automatic temperature rises with the number of siblings for each dimension") {
  const auto temperature_for = [](int leaves, int dim) {
    std::string edges;
    for (int i = 0; i < leaves; ++i) edges += fmt::format("leaf{},root\n", i);
    const Scratch scratch;
    BuiltModel built(
        load_experiment("hierarchy",
                        {"data.path=" + scratch.write("edges.csv", edges), fmt::format("model.dim={}", dim)},
                        registry()),
        registry(), {});
    built.prepare();
    return built.model->automatic_options().at("temperature");
  };
  CHECK(temperature_for(25, 5) == 0.25);
  CHECK(std::abs(temperature_for(300, 5) - 0.82595) < 1e-5);
  CHECK(temperature_for(3000, 5) == 1);
  CHECK(temperature_for(3000, 3) == 0.25);
  CHECK(temperature_for(3000, 15) == 0.25);
}

TEST_CASE("a starter's automatic temperature gives way to the default of a model that needs a number") {
  const auto model_with = [](const std::vector<std::string>& settings) {
    return load_experiment("hierarchy", settings, registry()).section("model");
  };
  CHECK(model_with({"model.type=taxonomy"}).number("temperature") == 0.1);
  CHECK_REFUSED(model_with({"model.type=taxonomy", "model.temperature=auto"}), "a number above 0");
}

TEST_CASE("negatives of every kind are non-neighbours of their anchor") {
  BuiltModel built(load_experiment("hierarchy", {}, registry()), registry(), {});
  built.prepare();
  const Graph& graph = dynamic_cast<const GraphDataset&>(*built.dataset).graph;
  GraphPairs source(graph, graph.pairs.edges(), {},
                    {.negatives = 20, .hard = 0.3, .hard_pool = 8, .popular = 0.4}, test_random());
  source.start_epoch(PointSet(built.parameters().front().value), 2000, false, test_random(), nullptr);
  Examples examples;
  source.draw(0, test_random(), examples);
  REQUIRE(examples.size() == 2000);
  Index wrong = 0;
  for (Index index = 0; index < std::ssize(examples.nodes); ++index) {
    const Index column = index % examples.width();
    const Edge pair{examples.nodes[index - column], examples.nodes[index]};
    if (column > 0 && (pair.from == pair.to || graph.pairs.contains(pair) != (column == 1))) ++wrong;
  }
  CHECK(wrong == 0);
}

TEST_CASE("a positive that is two steps away is not among its own negatives") {
  const Graph path = Graph::from(
      {"path", NodeNames({"a", "b", "c", "d", "e"}), {{0, 1}, {1, 2}, {2, 3}, {3, 4}}, {}}, {}, {});
  GraphPairs source(path, path.pairs.edges(), {}, {.negatives = 20, .two_step = 0.99}, test_random());
  source.start_epoch(PointSet(random_tensor({5, 2})), 8, false, test_random(), nullptr);
  Examples examples;
  source.draw(0, test_random(), examples);
  Index two_steps = 0;
  for (Index i = 0; i < examples.size(); ++i) {
    const auto nodes = std::span(examples.nodes).subspan(i * examples.width(), examples.width());
    two_steps += std::abs(nodes[0] - nodes[1]) == 2 ? 1 : 0;
    CHECK(std::ranges::count(nodes, nodes[1]) == 1);
  }
  CHECK(two_steps > 0);
}

TEST_CASE("three nodes train with fifty negatives, and a complete graph is refused") {
  const Scratch scratch;
  const std::string fork = scratch.write("fork.csv", "b,a\nc,a\n");
  CHECK(
      train_embedding(scratch, "hierarchy", {"data.path=" + fork, "model.negatives=50"}).metrics.at("map") ==
      1);
  const std::string complete = scratch.write("complete.csv", "1,2\n1,3\n1,4\n2,3\n2,4\n3,4\n");
  CHECK_REFUSED(train_embedding(Scratch(), "network", {"data.path=" + complete, "data.holdout=0"}),
                "no negatives exist");
}

TEST_CASE("a resumed embedding has the bits of an unbroken one") {
  const auto settings =
      GENERATE(std::vector<std::string>{"geometry.type=lorentz"},
               std::vector<std::string>{"optimizer.type=adam", "optimizer.lr=0.01", "geometry.learn_c=true"});
  const Scratch scratch;
  const auto run = [&](const std::string& folder, const std::string& epochs) {
    std::vector<std::string> arguments{
        "run",  "grid",  "data.nodes=64", "data.holdout=0.2", "model.burn_in=5",
        epochs, "--out", scratch / folder};
    arguments.insert(arguments.end(), settings.begin(), settings.end());
    REQUIRE(horo_command(arguments).status == 0);
  };
  run("whole", "train.epochs=10");
  run("parts", "train.epochs=4");
  REQUIRE(horo_command({"resume", scratch / "parts", "train.epochs=10"}).status == 0);
  for (const std::string file : {"checkpoint.safetensors", "embedding.tsv", "history.csv"})
    CHECK((read_file(scratch / ("whole/" + file)) == read_file(scratch / ("parts/" + file))));
}

TEST_CASE("a tree that is re-centred on its root keeps its distances") {
  const Scratch scratch;
  completed_run(scratch / "run",
                {"hierarchy", "data={type: generated_graph, nodes: 40}", "model.dim=2", "train.epochs=5"});
  const Tensor points = SavedRun(scratch / "run", registry()).embedding().values;
  const Manifold& ball = *points.manifold();
  const Tensor centred = ball.add(-slice(points, 0, 0, 1), points);
  CHECK(largest_magnitude(slice(centred, 0, 0, 1)) == 0);
  CHECK_CLOSE(ball.pairwise_distance(centred, centred), ball.pairwise_distance(points, points), 1e-9);
}

TEST_CASE("the Fermi–Dirac fit finds the distribution that made the links") {
  // Where both kinds are equally many and normal with one variance, the log odds are exactly linear.
  std::vector<double> links(20'000);
  std::vector<double> others(60'000);
  for (double& distance : links) distance = 4 + test_random().normal();
  for (double& distance : others) distance = 6 + test_random().normal();
  const FermiDirac fitted = FermiDirac::fit(links, others);
  CHECK(std::abs(fitted.r - 5) < 0.02);
  CHECK(std::abs(fitted.t - 0.5) < 0.01);
}

TEST_CASE("the mammals are embedded almost perfectly in five curved dimensions", "[learns]") {
  const std::string geometry = GENERATE("poincare", "lorentz");
  const RunResult result = train_embedding(Scratch(), "hierarchy", {"geometry.type=" + geometry});
  CHECK(result.metrics.at("map") >= 0.985);
  CHECK(result.metrics.at("mean_rank") <= 1.08);
  CHECK(result.metrics.at("radius_depth_spearman") > 0.5);
  CHECK(!result.lock_free);
}

TEST_CASE("flat space, the tape and lock-free threads learn too", "[learns][long]") {
  const auto map_of = [](const std::string& name, const std::vector<std::string>& overrides) {
    return train_embedding(Scratch(), name, overrides).metrics.at("map");
  };
  CHECK(map_of("hierarchy", {"geometry.type=euclidean", "model.dim=50"}) > 0.9);
  CHECK(map_of("hierarchy", {"geometry.learn_c=true", "train.epochs=20"}) > 0.9);
  with_threads(2, [&] {
    CHECK(map_of("grid", {"data.shape=tree", "data.nodes=5000", "model.dim=10", "train.epochs=30"}) > 0.9);
  });
}

TEST_CASE("angular steps bring a node's second parents near, with the tape too", "[learns]") {
  const auto rank_with = [](std::vector<std::string> settings) {
    settings.insert(settings.end(), {"data.path=" + source_file("experiments/data/occupations.tsv").string(),
                                     "train.epochs=10"});
    return train_embedding(Scratch(), "hierarchy", settings).metrics.at("mean_rank");
  };
  const double without = rank_with({"model.angular_rate=0"});
  CHECK(rank_with({}) - 1 < (without - 1) / 3);
  CHECK(rank_with({"model.fused=false"}) - 1 < (without - 1) / 3);
}

TEST_CASE("the report lists the nodes that are placed worst") {
  const Scratch scratch;
  completed_run(scratch / "run", {"hierarchy", "train.epochs=1"});
  CHECK_HAS(read_file(scratch / "run/report.html"), "Worst-placed nodes");
}

TEST_CASE("the network starter predicts held-out links", "[learns]") {
  const Metrics metrics = train_embedding(Scratch(), "network", {}).metrics;
  CHECK(metrics.at("test_map") > 0.8);
  CHECK(metrics.at("test_auc") > 0.95);
  CHECK(metrics.at("test_link_loss") < 0.3);
}

}  // namespace
}  // namespace horo::testing
