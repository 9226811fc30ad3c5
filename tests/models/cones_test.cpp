#include <fmt/ranges.h>

#include <horo/framework/analysis/distance_scan.hpp>
#include <horo/framework/graph/hierarchy.hpp>
#include <horo/framework/metrics/threshold_scores.hpp>
#include <horo/models/cones/cone_descent.hpp>
#include <horo/models/cones/cone_links.hpp>
#include <horo/models/cones/cone_pairs.hpp>
#include <horo/models/cones/cone_start.hpp>

#include "support/testing.hpp"

namespace horo::testing {
namespace {

const std::array<Cone, 4> all_cones{{{Cone::Kind::order, 0},
                                     {Cone::Kind::entailment, 0.1},
                                     {Cone::Kind::umbral, 0.3},
                                     {Cone::Kind::penumbral, 2}}};

Cone cone_named(const std::string& name, double size) {
  return {name == "entailment" ? Cone::Kind::entailment
          : name == "umbral"   ? Cone::Kind::umbral
                               : Cone::Kind::penumbral,
          size};
}

Adjacency random_tree(Node nodes) {
  std::vector<Edge> edges(nodes - 1);
  for (Node node = 1; node < nodes; ++node)
    edges[node - 1] = {node, static_cast<Node>(test_random().below(node))};
  return {nodes, edges};
}

TEST_CASE("entailment cones match the reference") {
  for (const ReferenceCase& row : reference_table("entailment_cone")) {
    const std::string& name = row.cells.at("case");
    INFO(name);
    const Cone cone{Cone::Kind::entailment, row.number("K")};
    const ManifoldPtr ball = poincare(row.number("c"));
    const Tensor x = row.vector("x").on(ball).track();
    const Tensor y = row.vector("y").on(ball).track();
    Tape tape;
    const Tensor energy = cone_energy(cone, to_cone_coordinates(cone, y), to_cone_coordinates(cone, x));
    tape.backward(energy);
    const double tolerance = name == "near_axis" || name.starts_with("edge") ? 1e-11 : 1e-13;
    CHECK_CLOSE(energy, std::vector{row.number("angle") - row.number("aperture")}, tolerance);
    CHECK_CLOSE(x.grad(), row.numbers("dexcess_dx"), 1e-9);
    CHECK_CLOSE(y.grad(), row.numbers("dexcess_dy"), 1e-9);
  }
}

TEST_CASE("shadow cones match the reference, and their half-space has the ball's distances") {
  for (const ReferenceCase& row : reference_table("shadow_cone")) {
    INFO(row.cells.at("kind") << " " << row.cells.at("case"));
    const Cone cone = cone_named(row.cells.at("kind"), row.number("size"));
    const Tensor u = row.vector("u").track();
    const Tensor v = row.vector("v").track();
    const ManifoldPtr manifold = lorentz(4);
    const Tensor point = from_cone_coordinates(cone, *manifold, u);
    CHECK_CLOSE(2 * manifold->distance(point, from_cone_coordinates(cone, *manifold, v)), row.numbers("dist"),
                1e-9);
    CHECK_CLOSE(to_cone_coordinates(cone, point), u, 1e-9);
    Tape tape;
    const Tensor energy = cone_energy(cone, v, u);
    tape.backward(energy);
    CHECK_CLOSE(energy, row.numbers("energy"), 1e-12);
    CHECK_CLOSE(u.grad(), row.numbers("denergy_du"), 1e-9);
    CHECK_CLOSE(v.grad(), row.numbers("denergy_dv"), 1e-9);
  }
}

TEST_CASE("the published losses of cones match the reference") {
  for (const ReferenceCase& row : reference_table("cone_loss")) {
    const ConeLoss loss{cone_named(row.cells.at("kind"), row.number("size")), true, row.number("margin")};
    const Tensor points = row.matrix("points", 2).track();
    Tape tape;
    const Tensor value = loss.of_energies(
        reshape(cone_energy(loss.cone, slice(points, 0, 1, 5), slice(points, 0, 0, 1)), {1, 4}));
    tape.backward(value);
    CHECK_CLOSE(value, row.numbers("loss"), 1e-12);
    CHECK_CLOSE(points.grad(), row.numbers("dloss_dpoints"), 1e-9);
  }
}

TEST_CASE("the energy of an order embedding is the signed distance from its orthant") {
  const Tensor children = Tensor({3, 2}, {-2, -3, 0, 5, 3, 1.5}).track();
  const Tensor parent = vector_of({1, 1}).track();
  CHECK_CLOSE(cone_energy(all_cones[0], children, parent), (std::vector{5.0, 1.0, -0.5}), 1e-15);
  CHECK_GRADIENT(cone_energy(all_cones[0], children, parent), children, parent);
}

TEST_CASE("a fused step on cones follows each pair's shortened Riemannian gradient") {
  constexpr double rate = 1e-7;
  constexpr Index pairs = 11;
  const Cone cone = all_cones.at(GENERATE(0, 1, 2, 3));
  const ConeLoss loss{cone, GENERATE(false, true), 1.5};
  const ManifoldPtr manifold = cone.kind == Cone::Kind::order ? euclidean() : lorentz(2);
  const Tensor start =
      from_cone_coordinates(cone, *manifold,
                            nested_cones(cone, random_tree(2 * pairs), 4, 10, test_random()) +
                                0.01 * random_tensor({2 * pairs, 4}, 0, 0.1));
  const Examples example{2 * pairs - 2, all_nodes(2 * pairs)};

  // No two pairs share a point, so each row's gradient is that of its pair.
  const Tensor points = start.clone().track();
  const Tensor ends = reshape(to_cone_coordinates(cone, start), {1, pairs, 2, 4});
  const Tensor energies = cone_energy(cone, take(ends, 0, 2), take(ends, 1, 2)).clone().track();
  Tape tape;
  const Tensor value = loss(points, example, 0, 1);
  tape.backward(value + loss.of_energies(energies));
  const Tensor weights =
      reshape(broadcast_to(reshape(abs(energies.grad()), {pairs, 1}), {pairs, 2}), {2 * pairs, 1});
  const Tensor gradient = manifold->frame_gradient(start, points.grad());
  const Tensor lengths =
      norm(gradient, Axis::keep) / (weights + 1e-300) / std::sqrt(manifold->is_flat() ? 1 : manifold->c());

  const ConeDescent descent(start, loss);
  CHECK(descent.descend(example, {rate}) == Approx(value.item()).epsilon(1e-10));
  REQUIRE(largest_magnitude(gradient) > 0);
  CHECK_CLOSE(manifold->frame_log(start, descent.points()) / rate, -gradient / clamp(lengths, 1, 1e300),
              1e-5);
}

TEST_CASE("nested cones hold every ancestor of a tree, and few other nodes") {
  const Cone cone = all_cones.at(GENERATE(0, 1, 2, 3));
  const Index dim = GENERATE(2, 8);
  CAPTURE(cone.kind, dim);
  const Adjacency tree = random_tree(300);
  const Adjacency closure = transitive_closure(tree, 100'000).value().ancestors;
  const Tensor coordinates = nested_cones(cone, tree, dim, 20, test_random());
  CHECK(std::ranges::max(energies_of(cone, coordinates, closure.edges())) < 0);
  const std::vector<Edge> others = FalsePairs(closure).for_scoring(closure.edges(), test_random());
  CHECK(std::ranges::none_of(others,
                             [&](Edge pair) { return pair.from == pair.to || closure.contains(pair); }));
  const std::vector<double> of_others = energies_of(cone, coordinates, others);
  CHECK(std::ranges::count_if(of_others, [](double energy) { return energy < 0; }) < std::ssize(others) / 50);
}

TEST_CASE("the best threshold never parts equal values") {
  // Up to 0 the F1 is 4/7, up to 1 it is 6/8, and up to 3 it is 6/9.
  const std::vector<double> of_true{0, 0, 1};
  const std::vector<double> of_false{0, 0, 3};
  CHECK(best_threshold(of_true, of_false) == 2);
  const ItemScores scores = threshold_scores(of_true, of_false, 0);
  CHECK(scores.metrics.at("f1") == Approx(4.0 / 7));
  CHECK(scores.metrics.at("precision") == 0.5);
  CHECK(scores.metrics.at("recall") == Approx(2.0 / 3));
  CHECK(mean(vector_of(scores.items.at("f1"))).item() == Approx(4.0 / 7));
}

TEST_CASE("pairs from files are held out of the closure, and scored beside reachability") {
  const Scratch scratch;
  const std::string edges = "data.path=" + scratch.write("edges.csv", "b,a\nc,b\nd,c\ne,a\nf,e\nf,b\n");
  const std::string test = scratch.write("test.csv", "child,parent,label\nd,a,1\nf,b,1\nd,e,0\n");
  const RunResult result =
      completed_run(scratch / "run", {"cones", edges, "data.test_path=" + test,
                                      "data.validation_path=" + scratch.write("val.csv", "d,b,1\nc,e,0\n")});
  CHECK(result.baselines.at("reachability").at("test_recall") == 0.5);
  const std::string split = read_file(scratch / "run/split.tsv");
  for (const char* line : {"d\ta\t1\ttest", "d\te\t0\ttest", "c\te\t0\tvalidation", "c\ta\t1\ttrain"})
    CHECK_HAS(split, line);
  for (const char* line : {"d\ta\t1\ttrain", "d\tb\t1\ttrain", "f\tb\t1\ttrain"})
    CHECK(split.find(line) == std::string::npos);
  CHECK(Session::load(scratch / "run").evaluate(Path(test)).at("test_f1") == result.metrics.at("test_f1"));
  CHECK_HAS(horo_command({"run", "cones", edges, "data.test_path=" + test, "data.validation_path=" + test,
                          "--dry-run"})
                .err,
            "which data.validation_path has too");
  CHECK_HAS(horo_command(
                {"run", "cones", edges, "data.test_path=" + scratch.write("cycle.csv", "a,d\n"), "--dry-run"})
                .err,
            "received the cycle");
  CHECK_HAS(horo_command({"run", "cones", "data.directed=false", "--dry-run"}).err,
            "expected a directed hierarchy");
}

TEST_CASE("cones guess nothing new where the held-out edges cannot be predicted") {
  const RunResult result =
      Session("cones",
              {"data.path=" + source_file("experiments/data/mammals.tsv").string(), "train.epochs=3"})
          .fit();
  CHECK(result.metrics.at("threshold") == 0);
  CHECK_HAS(fmt::format("{}", fmt::join(result.warnings, " ")), "for a tree, set data.holdout=0");
}

TEST_CASE("a new leaf is placed in the cones of its ancestors") {
  const Scratch scratch;
  const std::string kind = GENERATE("entailment", "umbral");
  Session session("cones", {"data.path=" + scratch.write("t.csv", "b,a\nc,a\nd,b\ne,c\n"), "data.holdout=0",
                            "model.cone=" + kind});
  session.fit();
  const Cone cone = all_cones.at(kind == "entailment" ? 1 : 2);
  const Tensor leaf =
      to_cone_coordinates(cone, session.transform(Path(scratch.write("new.csv", "new,d\n"))).values);
  const Tensor inside = cone_energy(cone, leaf, to_cone_coordinates(cone, session.embedding().values)) < 0.0;
  REQUIRE(session.embedding().names == std::vector<std::string>{"b", "a", "c", "d", "e"});
  CHECK(inside.to_vector() == std::vector<double>{1, 1, 0, 1, 0});
}

TEST_CASE("every kind of cone learns an order from a random start", "[learns]") {
  const std::string setting = GENERATE("model.cone=entailment", "model.cone=umbral", "model.cone=penumbral",
                                       "geometry.type=euclidean");
  INFO(setting);
  const Metrics scores =
      Session("cones", {"data.path=" + source_file("experiments/data/mammals.tsv").string(),
                        "data.holdout_of=pairs", "model.start=random", setting})
          .fit()
          .metrics;
  CHECK(scores.at("test_f1") > 0.85);
}

TEST_CASE("cones learn through the tape, and find second parents that reachability cannot", "[learns]") {
  const RunResult result = Session("cones").fit();
  CHECK(result.baselines.at("reachability").at("test_f1") == 0);
  CHECK(result.metrics.at("test_auc") > 0.7);
  Session on_tape("cones", {"optimizer.type=adam", "optimizer.lr=0.01", "model.start=random",
                            "train.epochs=4", "train.batch_size=512"});
  on_tape.fit();
  CHECK(on_tape.history().epochs.back().at("loss") < 0.7 * on_tape.history().epochs.front().at("loss"));
}

}  // namespace
}  // namespace horo::testing
