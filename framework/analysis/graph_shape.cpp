#include <array>
#include <cmath>

#include <horo/framework/analysis/distance_scan.hpp>
#include <horo/framework/analysis/graph_shape.hpp>
#include <horo/framework/core/parallel.hpp>

namespace horo {

namespace {

// Each sampled node costs a search of the whole graph.
constexpr Index sampled_nodes = 128;

Hyperbolicity four_point_delta(const std::vector<std::vector<double>>& distances, Random& random) {
  constexpr Index quadruples = 200'000;
  Hyperbolicity result;
  for (const auto& row : distances) result.diameter = std::max(result.diameter, std::ranges::max(row));
  for (Index i = 0; i < quadruples; ++i) {
    std::array<Index, 4> corners{};
    for (Index& corner : corners) corner = random.below(std::ssize(distances));
    const auto [a, b, c, d] = corners;
    std::array sums{distances[a][b] + distances[c][d], distances[a][c] + distances[b][d],
                    distances[a][d] + distances[b][c]};
    std::ranges::sort(sums);
    const double delta = (sums[2] - sums[1]) / 2;
    result.largest = std::max(result.largest, delta);
    result.mean += delta / quadruples;
  }
  return result;
}

}  // namespace

std::vector<Node> sample_of(std::vector<Node> nodes, Index count, Random& random) {
  nodes = picked(nodes, random.subset(std::ssize(nodes), count));
  std::ranges::sort(nodes);
  return nodes;
}

double distortion(const PointSet& points, const Adjacency& neighbours, Random& random) {
  constexpr Index targets_per_source = 1000;
  std::vector<Node> sources = all_nodes(neighbours.nodes());
  std::erase_if(sources, [&](Node node) { return neighbours.degree(node) == 0; });
  sources = sample_of(std::move(sources), sampled_nodes, random);
  const std::uint64_t seed = random.bits();
  std::vector<std::vector<double>> ratios_from(sources.size());
  parallel_tasks(std::ssize(sources), [&](Index i) {
    Search search(neighbours.nodes());
    search.spread(neighbours, {&sources[i], 1});
    Random own(seed + i);
    const Index others = std::ssize(search.order) - 1;
    for (Index k = 0; k < std::min(others, targets_per_source); ++k) {
      const Node target = search.order[1 + (others > targets_per_source ? own.below(others) : k)];
      ratios_from[i].push_back(points.distance(sources[i], target) / search.hops[target]);
    }
  });
  std::vector<double> ratios;
  for (const auto& part : ratios_from) ratios.insert(ratios.end(), part.begin(), part.end());

  // The best scale is one over the median of the ratios, each weighted by itself.
  std::ranges::sort(ratios);
  double to_median = std::accumulate(ratios.begin(), ratios.end(), 0.0) / 2;
  const double median =
      *std::ranges::find_if(ratios, [&](double ratio) { return (to_median -= ratio) <= 0; });
  if (median == 0) return 1;
  double total = 0;
  for (const double ratio : ratios) total += std::abs(ratio / median - 1);
  return total / static_cast<double>(ratios.size());
}

Hyperbolicity hyperbolicity(const Adjacency& neighbours, Random& random) {
  const std::vector<Node> sample = sample_of(components(neighbours).front(), sampled_nodes, random);
  std::vector<std::vector<double>> distances(sample.size());
  parallel_tasks(std::ssize(sample), [&](Index i) {
    Search search(neighbours.nodes());
    search.spread(neighbours, {&sample[i], 1});
    for (const Node other : sample) distances[i].push_back(search.hops[other]);
  });
  return four_point_delta(distances, random);
}

Hyperbolicity hyperbolicity(const PointSet& points, Random& random) {
  const std::vector<Node> sample = sample_of(all_nodes(points.size()), sampled_nodes, random);
  std::vector<std::vector<double>> distances(sample.size());
  for (std::size_t i = 0; i < sample.size(); ++i) {
    for (const Node other : sample) distances[i].push_back(points.distance(sample[i], other));
  }
  return four_point_delta(distances, random);
}

}  // namespace horo
