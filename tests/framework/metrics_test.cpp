#include <horo/framework/analysis/distance_scan.hpp>
#include <horo/framework/analysis/graph_shape.hpp>
#include <horo/framework/analysis/principal_axes.hpp>
#include <horo/framework/analysis/statistics.hpp>
#include <horo/framework/graph/generated.hpp>
#include <horo/framework/metrics/ranking.hpp>

#include "support/testing.hpp"

namespace horo::testing {
namespace {

TEST_CASE("the AUC is the share of pairs in order, with ties counted a half, whichever list is longer") {
  const auto draws = [](Index count) {
    std::vector<double> values(count);
    for (double& value : values) value = static_cast<double>(test_random().below(6));
    return values;
  };
  const std::vector<double> low = draws(GENERATE(1, 2, 7, 40));
  const std::vector<double> high = draws(GENERATE(1, 8, 33));
  double wins = 0;
  for (const double a : low) {
    for (const double b : high) wins += a < b ? 1 : a == b ? 0.5 : 0;
  }
  CHECK(auc(low, high) == Approx(wins / static_cast<double>(low.size() * high.size())).epsilon(1e-14));
}

Metrics reconstruction_of(const Tensor& points, const std::vector<Edge>& edges) {
  const Adjacency pairs(points.rows(), edges);
  std::vector<Node> anchors = all_nodes(points.rows());
  std::erase_if(anchors, [&](Node node) { return pairs.degree(node) == 0; });
  return rank_targets(PointSet(points), pairs, pairs, anchors).metrics;
}

TEST_CASE("mean rank and MAP match the reference") {
  const ReferenceCase row = reference_table("reconstruction").front();
  const std::vector<double> ends = row.numbers("pairs");
  std::vector<Edge> edges;
  for (std::size_t i = 0; i < ends.size(); i += 2)
    edges.push_back({static_cast<Node>(ends[i]), static_cast<Node>(ends[i + 1])});
  const ManifoldPtr manifold = GENERATE(poincare(), lorentz());
  const Metrics metrics =
      reconstruction_of(manifold->from(Coordinates::ball, row.matrix("points", 2)), edges);
  CHECK_CLOSE(vector_of({metrics.at("mean_rank"), metrics.at("map")}),
              vector_of({row.number("mean_rank"), row.number("map")}), 1e-14);
}

TEST_CASE("tiled ranks and neighbours agree with the full matrix of distances") {
  const ManifoldPtr manifold = GENERATE(euclidean(), poincare(0.3), lorentz(2));
  constexpr Node nodes = 700;
  const Tensor points = random_points(*manifold, nodes + 3, 4, 4, test_random(), f64);
  const Tensor distinct = slice(points, 0, 3, nodes + 3);
  const Tensor distances = manifold->pairwise_distance(slice(distinct, 0, 0, 1), distinct);
  const std::vector<double> ranks = ranks_of(distances.values<double>());
  // The anchor itself has rank 1.
  CHECK(reconstruction_of(distinct, {{0, 611}}).at("mean_rank") == ranks[611] - 1);

  const PointSet table(distinct);
  const std::vector<Node> nearest = nearest_points(table, table, std::vector<Node>{0}, 5).front();
  for (int k = 0; k < 5; ++k) CHECK(ranks[nearest.at(k)] == k + 2);
  CHECK_CLOSE(Tensor::scalar(table.distance(0, 611)), Tensor::scalar(distances.at(611)), 1e-12);
}

TEST_CASE("tied candidates share their ranks, and a NaN is an error") {
  const Tensor points = Tensor::full({102, 2}, 0.1, f64).on(poincare());
  for (const Node positive : {1, 50, 101})
    CHECK(reconstruction_of(points, {{0, positive}}).at("mean_rank") == 51);
  points.set(7, NAN);
  CHECK_HAS(error_of<NumericalError>([&] { reconstruction_of(points, {{0, 1}}); }), "not finite");
}

TEST_CASE("AUC and rank correlation count ties as SciPy and scikit-learn do") {
  const std::vector<double> x{1, 2, 2, 4, 7};
  const std::vector<double> y{2, 1, 5, 5, 9};
  CHECK_CLOSE(Tensor::scalar(spearman(x, y).value_or(0)), Tensor::scalar(0.7631578947368421), 1e-15);
  CHECK(auc(x, y) == 0.62);
  CHECK(!spearman(x, std::vector<double>(5, 1)));
}

TEST_CASE("a tree has no δ, a grid has much, and a grid drawn as a line is distorted") {
  const auto generated = [](const std::string& shape) {
    const EdgeList list = generate_graph(
        registry().parse<DataKind>("{type: generated_graph, nodes: 400, shape: " + shape + "}"));
    return Adjacency::undirected(400, list.edges);
  };
  CHECK(hyperbolicity(generated("tree"), test_random()).largest == 0);
  CHECK(hyperbolicity(generated("grid"), test_random()).largest >= 12);

  const Tensor line = Tensor::empty({400, 1}, f64);
  std::vector<Edge> path;
  for (Node node = 0; node < 400; ++node) {
    line.set(node, 3.0 * node);
    if (node > 0) path.push_back({node, node - 1});
  }
  CHECK(distortion(PointSet(line), Adjacency::undirected(400, path), test_random()) < 1e-12);
  CHECK(distortion(PointSet(line), generated("grid"), test_random()) > 0.3);
}

TEST_CASE("principal axes find the directions that were planted, exactly or by iteration") {
  const Index width = GENERATE(5, 100);
  // Orthogonal rows, of squared length 2·width along the diagonal, 8 across it, and 0.01 elsewhere.
  Tensor rows = Tensor::zeros({width, width}, f64);
  const double length = std::sqrt(static_cast<double>(width));
  for (const auto& [index, value] : {std::pair{Index{0}, length}, {1, length}, {width, 2}, {width + 1, -2}})
    rows.set(index, value);
  for (Index i = 2; i < width; ++i) rows.set(i * width + i, 0.1);
  const PrincipalAxes principal = principal_axes(rows, 2);
  for (const Index index : {Index{0}, Index{1}, width, width + 1})
    CHECK(std::abs(std::abs(principal.axes.at(index)) - std::sqrt(0.5)) < 1e-9);
  CHECK(principal.axes.at(0) * principal.axes.at(1) > 0);
  const double kept = 2 * length * length + 8;
  CHECK(std::abs(principal.variance_kept - kept / (kept + 0.01 * static_cast<double>(width - 2))) < 1e-9);
}

}  // namespace
}  // namespace horo::testing
