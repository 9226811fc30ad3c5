#include <horo/framework/core/random.hpp>
#include <horo/framework/metrics/distance_scan.hpp>
#include <horo/framework/metrics/neighbour_scores.hpp>
#include <horo/framework/metrics/statistics.hpp>

namespace horo {

double neighbour_accuracy(const Tensor& known, const std::vector<std::string>& known_labels,
                          const Tensor& queries, const std::vector<std::string>& query_labels) {
  constexpr Index voters = 10;
  const auto nearest = nearest_points(PointTable(known), PointTable(queries), all_nodes(queries.rows()),
                                      voters, [](Node, Node) { return true; });
  const auto label_of = [&](Node node) -> const std::string& { return known_labels[node]; };
  double right = 0;
  for (Index query = 0; query < queries.rows(); ++query) {
    const Node winner = std::ranges::max(nearest[query], {}, [&](Node node) {
      return std::ranges::count(nearest[query], label_of(node), label_of);
    });
    right += label_of(winner) == query_labels[query] ? 1 : 0;
  }
  return right / static_cast<double>(queries.rows());
}

double distance_correlation(const Tensor& points, std::span<const Index> rows,
                            const std::function<double(Index, Index)>& true_distance) {
  constexpr int pairs = 100'000;
  const PointTable table(points);
  Random random(0, "distance correlation");
  std::vector<double> found;
  std::vector<double> truth;
  for (int pair = 0; pair < pairs; ++pair) {
    const Index a = random.below(table.size());
    const Index b = random.below(table.size());
    if (a == b) continue;
    found.push_back(table.distance(a, b));
    truth.push_back(true_distance(rows[a], rows[b]));
  }
  return found.empty() ? 0 : pearson(found, truth).value_or(0);
}

}  // namespace horo
