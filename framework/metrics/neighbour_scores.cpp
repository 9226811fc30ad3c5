#include <queue>

#include <horo/framework/analysis/distance_scan.hpp>
#include <horo/framework/analysis/statistics.hpp>
#include <horo/framework/core/random.hpp>
#include <horo/framework/metrics/neighbour_scores.hpp>
#include <horo/framework/ops/ops.hpp>

namespace horo {
namespace {

constexpr Index scored_neighbours = 10;

// For each point, 1 minus a normalised penalty: the sum, over its neighbours in `neighbour_space`, of how far
// their ranks in `rank_space` exceed `count`.
std::vector<double> rank_agreement(const PointSet& neighbour_space, const PointSet& rank_space, Index count) {
  const Index size = neighbour_space.size();
  const auto nearest = nearest_points(neighbour_space, neighbour_space, all_nodes(size), count);
  const DistanceScan scan(rank_space);
  std::vector<double> agreements(size);
  parallel_for(size, DistanceScan::anchors_per_task, [&](Index begin, Index end) {
    const Index width = scan.tiles() * DistanceScan::tile_size;
    std::vector<double> all_keys((end - begin) * width);
    for (Index tile = 0; tile < scan.tiles(); ++tile) {
      for (Index point = begin; point < end; ++point)
        scan.measure(rank_space, point, tile,
                     &all_keys[(point - begin) * width + tile * DistanceScan::tile_size]);
    }
    for (Index point = begin; point < end; ++point) {
      Index total = 0;
      const std::span keys = std::span(all_keys).subspan((point - begin) * width, size);
      keys[point] = INFINITY;
      for (const Node neighbour : nearest[point]) {
        const Index rank =
            1 + std::ranges::count_if(keys, [own = keys[neighbour]](double key) { return key < own; });
        total += std::max<Index>(0, rank - count);
      }
      agreements[point] =
          1 - 2 * static_cast<double>(total) / static_cast<double>(count * (2 * size - 3 * count - 1));
    }
  });
  return agreements;
}

// Each node's predecessor on its shortest path from `source`, by Dijkstra's algorithm.
std::vector<Node> shortest_paths(const PointTable& table, const Adjacency& graph, Node source) {
  std::vector<double> lengths(graph.nodes(), INFINITY);
  std::vector<Node> previous(graph.nodes(), no_node);
  std::priority_queue<std::pair<double, Node>, std::vector<std::pair<double, Node>>, std::greater<>> open;
  open.emplace(lengths[source] = 0, source);
  while (!open.empty()) {
    const auto [length, node] = open.top();
    open.pop();
    if (length > lengths[node]) continue;
    for (const Node next : graph[node]) {
      if (const double longer = length + std::sqrt(table.squared_offset(node, next));
          longer < lengths[next]) {
        previous[next] = node;
        open.emplace(lengths[next] = longer, next);
      }
    }
  }
  return previous;
}

}  // namespace

ItemScores neighbourhood_scores(const Tensor& rows, const Tensor& points) {
  const Index count = std::min(scored_neighbours, (rows.rows() - 1) / 2);
  if (count < 1) return {};
  const PointSet before(rows);
  const PointSet after(points);
  ItemScores scores;
  scores.add_mean("trustworthiness", rank_agreement(after, before, count));
  scores.add_mean("continuity", rank_agreement(before, after, count));
  return scores;
}

std::optional<double> local_curvature(const Tensor& rows, const Tensor& points) {
  constexpr int sources = 16;
  constexpr int paths_from_each = 64;
  const PointSet table(rows);
  std::vector<Edge> edges;
  const auto nearest = nearest_points(table, table, all_nodes(table.size()), scored_neighbours);
  for (Node node = 0; node < table.size(); ++node) {
    for (const Node neighbour : nearest[node]) edges.push_back({node, neighbour});
  }
  const Adjacency graph = Adjacency::undirected(table.size(), std::move(edges));
  Random random(0, "local curvature");
  std::array<std::vector<Index>, 3> corners;
  for (int source = 0; source < sources; ++source) {
    const std::vector<Node> previous =
        shortest_paths(*table.table(), graph, static_cast<Node>(random.below(table.size())));
    for (int path = 0; path < paths_from_each; ++path) {
      for (Index node = random.below(table.size());
           previous[node] != no_node && previous[previous[node]] != no_node; node = previous[node]) {
        corners[0].push_back(node);
        corners[1].push_back(previous[node]);
        corners[2].push_back(previous[previous[node]]);
      }
    }
  }
  if (corners[1].empty()) return std::nullopt;
  const Manifold& manifold = *points.manifold();
  const auto corner = [&](int which) { return cast(gather_rows(points, corners.at(which)), DType::float64); };
  const auto towards = [&](int which) {
    return manifold.to_frame(corner(1), manifold.log(corner(1), corner(which)));
  };
  // Where two points coincide there is no direction, and the turn counts as a right angle.
  const Tensor cosines = -dot(towards(0), towards(2)) / (norm(towards(0)) * norm(towards(2)) + 1e-300);
  return mean(map_elements([](auto cosine) { return std::acos(std::clamp<double>(cosine, -1, 1)); }, cosines))
      .item();
}

double distance_correlation(const Tensor& points, std::span<const Index> rows,
                            const std::function<double(Index, Index)>& true_distance) {
  constexpr int pairs = 100'000;
  const PointSet table(points);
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
