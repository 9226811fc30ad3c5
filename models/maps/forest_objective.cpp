// The objective of Poincaré maps. Its matrix of accessibilities has a column for each landmark, not each row.
#include <cmath>

#include <horo/framework/analysis/distance_scan.hpp>
#include <horo/framework/analysis/neighbour_search.hpp>
#include <horo/framework/core/text.hpp>
#include <horo/framework/ops/ops.hpp>
#include <horo/models/maps/map_objective.hpp>

namespace horo {
namespace {

constexpr double least_probability = 1e-20;

// Borůvka's algorithm: each component gains the shortest link out of it that a sample of its rows has.
Adjacency connected(Adjacency graph, const Tensor& rows) {
  constexpr Index sampled_rows = 2000;
  for (auto parts = components(graph); parts.size() > 1; parts = components(graph)) {
    std::vector<Index> part_of(graph.nodes());
    std::vector<Node> anchors;
    for (Index part = 0; part < std::ssize(parts); ++part) {
      for (const Node row : parts[part]) part_of[row] = part;
      for (const Index k :
           Random(0, "links").subset(std::ssize(parts[part]), divide_up(sampled_rows, std::ssize(parts))))
        anchors.push_back(parts[part][k]);
    }
    const PointSet set(rows);
    const NeighbourLists outside =
        nearest_points(set, set, anchors, 1, [&](Node a, Node b) { return part_of[a] != part_of[b]; });
    std::vector<Edge> links(parts.size(), {no_node, no_node});
    for (std::size_t k = 0; k < anchors.size(); ++k) {
      Edge& best = links[part_of[anchors[k]]];
      if (best.from == no_node || set.distance(anchors[k], outside[k][0]) < set.distance(best.from, best.to))
        best = {anchors[k], outside[k][0]};
    }
    graph = graph.with(Adjacency::undirected(graph.nodes(), std::move(links)));
  }
  return graph;
}

SparseMatrix weights_of(const NeighbourGraph& graph, double sigma, const Log& log) {
  const Index size = graph.rows.rows();
  const Adjacency links = Adjacency::undirected(size, edges_to_neighbours(graph.nearest));
  if (const Index parts = std::ssize(components(links)); parts > 1)
    log.warn(
        fmt::format("the rows form {} separate groups, so distances and pseudotime between those mean "
                    "little; try more model.neighbours, or the starter map",
                    parts));
  const std::vector<Edge> edges = connected(links, graph.rows).edges();
  const std::vector<double> lengths = PointSet(graph.rows).distances(edges);
  const double unit =
      sigma * std::accumulate(lengths.begin(), lengths.end(), 1e-300) / static_cast<double>(lengths.size());
  std::vector<SparseMatrix::Entry> entries;
  entries.reserve(edges.size());
  for (std::size_t k = 0; k < edges.size(); ++k)
    entries.push_back({edges[k].from, edges[k].to, std::exp(-lengths[k] / unit)});
  return {size, size, entries};
}

class ForestObjective final : public MapObjective {
 public:
  ForestObjective(const NeighbourGraph& graph, const Options& options, const ModelContext& context)
      : gamma_(options.number("gamma")),
        landmarks_(
            Random(context.data.seed, "landmarks").subset(graph.rows.rows(), options.integer("landmarks"))) {
    const DeviceScope on_cpu(Device::cpu);
    const Tensor forest =
        forest_accessibility(weights_of(graph, options.number("sigma"), context.data.log), landmarks_);
    log_targets_ = cast(log_softmax(log(forest)), context.data.dtype);
  }

  void train(const Tensor& points, Epoch& epoch) override {
    epoch.train_on_batches(points.rows(), [&](std::span<const Index> rows, const Pass& /*pass*/) {
      const Tensor distances =
          points.manifold()->pairwise_distance(gather_rows(points, rows), gather_rows(points, landmarks_));
      const Tensor log_q = log_softmax(-gamma_ * distances);
      const Tensor log_p = gather_rows(log_targets_, rows);
      return mean(dot(exp(log_p) - exp(log_q), log_p - log_q));
    });
  }

 private:
  double gamma_;
  std::vector<Index> landmarks_;
  Tensor log_targets_;
};

}  // namespace

// Jacobi's method only adds positive numbers, so the least entries are as accurate as the largest.
Tensor forest_accessibility(const SparseMatrix& weights, std::span<const Index> columns) {
  constexpr int most_steps = 1000;
  constexpr double tolerance = 1e-3;
  constexpr Index block_width = 32;
  const Tensor shares = 1 / (1 + matmul(weights, Tensor::full({weights.rows(), 1}, 1, DType::float32)));
  const Tensor all = Tensor::empty({std::ssize(columns), weights.rows()}, DType::float32);
  for (Index first = 0; first < std::ssize(columns); first += block_width) {
    const Index width = std::min(block_width, std::ssize(columns) - first);
    const Tensor sources = Tensor::full({weights.rows(), width}, least_probability, DType::float32);
    for (Index k = 0; k < width; ++k) sources.set(columns[first + k] * width + k, 1);
    Tensor block = sources * shares;
    for (int step = 1; step <= most_steps; ++step) {
      const Tensor before = std::exchange(block, (sources + matmul(weights, block)) * shares);
      if (step % 10 == 0 && max(block / before).item() < 1 + tolerance) break;
    }
    std::vector<Index> places = indices(width);
    for (Index& place : places) place += first;
    scatter_rows(all, places, transpose(block));
  }
  return transpose(all);
}

std::unique_ptr<MapObjective> make_forest_objective(const NeighbourGraph& graph, const Options& options,
                                                    const ModelContext& context) {
  return std::make_unique<ForestObjective>(graph, options, context);
}

std::vector<Option> forest_objective_options() {
  return {{"sigma", type::positive(), "1",
           "For forest: an edge's weight is exp(-length / (sigma · the mean length))."},
          {"gamma", type::positive(), "2",
           "For forest: the factor on distances in the map. A larger one draws branches together."},
          {"landmarks", type::integer(2), "500",
           "For forest: the most rows that each is compared with. Memory grows with rows × landmarks."}};
}

}  // namespace horo
