#include <cmath>
#include <numbers>

#include <horo/framework/analysis/distance_scan.hpp>
#include <horo/framework/analysis/principal_axes.hpp>
#include <horo/framework/analysis/statistics.hpp>
#include <horo/framework/core/error.hpp>
#include <horo/framework/core/text.hpp>
#include <horo/framework/geometry/limits.hpp>
#include <horo/framework/graph/forest.hpp>
#include <horo/framework/metrics/link_scores.hpp>
#include <horo/framework/ops/ops.hpp>
#include <horo/models/embedding/layout.hpp>

namespace horo {

namespace {

// The step from a parent to a node: its length and, in two dimensions, its angle as a fraction from -1/2 to
// 1/2 of the parent's fan of directions.
struct Branch {
  double length;
  double turn;
};

// Volume grows exponentially with the radius, so a subtree with a fraction p of its parent's nodes has enough
// room after a step in proportion to ln(1 / p). These terms add up to ln(nodes) on every path, however deep.
// An added base length keeps the levels of a chain apart.
std::vector<Branch> plan_branches(const Forest& forest, Index dim, double scale, double largest_radius) {
  // A sphere grows as e^((dim - 1)·radius), so few dimensions need longer steps.
  const double room = std::max(0.4, 1 / std::max(1.0, static_cast<double>(dim - 1)));
  constexpr double most_base_on_a_path = 8;
  const Index nodes = std::ssize(forest.parent);
  const double depth = std::max<double>(1, std::ranges::max(forest.depth));
  const double base = std::min(1.0, most_base_on_a_path / depth);
  scale = std::min(scale, largest_radius / (base * depth + room * std::log(nodes)));
  const std::vector<SubtreeShare> shares = subtree_shares(forest);
  std::vector<Branch> branches(nodes);
  for (Node node = 0; node < nodes; ++node)
    branches[node] = {
        scale * ((forest.parent[node] == no_node ? 0 : base) - room * std::log(shares[node].fraction)),
        shares[node].place};
  return branches;
}

// Sets `step` to a unit vector that leads away from the origin, seen from a point with these coordinates.
void choose_direction(std::span<const double> point, double turn, Random& random, std::span<double> step) {
  const double length = std::sqrt(std::inner_product(point.begin(), point.end(), point.begin(), 0.0));
  if (point.size() == 2) {
    // In two dimensions random directions would collide, so siblings fan out in order.
    const double angle = std::atan2(point[1], point[0]) + turn * std::numbers::pi * (length > 0 ? 1 : 2);
    step[0] = std::cos(angle);
    step[1] = std::sin(angle);
    return;
  }
  for (double& entry : step) entry = random.normal();
  const double outward = std::inner_product(point.begin(), point.end(), step.begin(), 0.0);
  const double scale =
      std::copysign(1 / std::sqrt(std::inner_product(step.begin(), step.end(), step.begin(), 0.0)), outward);
  for (double& entry : step) entry *= scale;
}

// Places the nodes of forest.order from `first` on, a level at a time. A root steps from its current point.
void grow(const Tensor& points, const Forest& forest, const std::vector<Branch>& branches, Index first,
          Random& random) {
  const Manifold& manifold = *points.manifold();
  const Index dim = points.width();
  for (Index end = first; first < std::ssize(forest.order); first = end) {
    std::vector<Index> level;
    std::vector<Index> parents;
    for (; end < std::ssize(forest.order) &&
           forest.depth[forest.order[end]] == forest.depth[forest.order[first]];
         ++end) {
      const Node node = forest.order[end];
      level.push_back(node);
      parents.push_back(forest.parent[node] == no_node ? node : forest.parent[node]);
    }
    const Tensor starts = gather_rows(points, parents);
    const std::vector<double> coordinates = starts.to_vector();
    std::vector<double> steps(coordinates.size());
    for (std::size_t i = 0; i < level.size(); ++i) {
      const std::span step = std::span(steps).subspan(i * dim, dim);
      choose_direction(std::span(coordinates).subspan(i * dim, dim), branches[level[i]].turn, random, step);
      for (double& entry : step) entry *= branches[level[i]].length;
    }
    scatter_rows(points, level, manifold.frame_exp(starts, Tensor(starts.shape(), steps, points.dtype())));
  }
}

// Each node's squared hop counts to a few pivots, as [nodes, pivots]; 0 where there is no path. The pivots
// lie in the largest component, each as far as possible from the earlier ones.
Tensor squared_hops_to_pivots(const Adjacency& neighbours) {
  constexpr Index pivots = 32;
  const Tensor table = Tensor::empty({neighbours.nodes(), pivots}, DType::float32);
  const std::span<float> cells = table.values<float>();
  std::vector<Node> hops_to_nearest(neighbours.nodes(), std::numeric_limits<Node>::max());
  Node pivot = components(neighbours).front().back();
  for (Index column = 0; column < pivots; ++column) {
    Search search(neighbours.nodes());
    search.spread(neighbours, {&pivot, 1});
    for (Index node = 0; node < neighbours.nodes(); ++node) {
      const auto hops = static_cast<float>(std::max(0, search.hops[node]));
      cells[node * pivots + column] = hops * hops;
      hops_to_nearest[node] = std::min(hops_to_nearest[node], search.hops[node]);
    }
    pivot = static_cast<Node>(std::ranges::max_element(hops_to_nearest) - hops_to_nearest.begin());
  }
  return table;
}

// Flat coordinates in at most `dim` dimensions, whose distances approximate the hop counts up to a factor.
Tensor pivot_scaling(const Adjacency& neighbours, Index dim) {
  Tensor table = squared_hops_to_pivots(neighbours);
  table = table - mean(table, 0, Axis::keep);
  table = table - mean(table, 1, Axis::keep);
  table = table / (1 + largest_magnitude(table));
  const Tensor along =
      cast(linear(table, principal_axes(table, std::min(dim, table.width())).axes), DType::float64);
  // The table holds products of coordinates, so each axis comes out scaled by its own standard deviation.
  return along / pow(mean(square(along), 0, Axis::keep) + 1e-12, 0.25);
}

}  // namespace

double largest_start_radius(const Manifold& manifold, DType dtype) {
  // Training needs room to spread the points further.
  constexpr double fraction_of_max_radius = 0.7;
  return fraction_of_max_radius * manifold.max_radius(dtype);
}

Tensor lay_out_forest(const Graph& graph, const Manifold& manifold, Index dim, DType dtype, double scale,
                      Random& random) {
  const Forest forest =
      graph.kind.is_hierarchy ? forest_of_hierarchy(graph.parents) : forest_of_network(graph.neighbours());
  // Each factor has its own room, so that a small sphere does not cramp the others.
  std::vector<Tensor> parts;
  for (const auto& [space, first, own_dim] : manifold.factors(dim)) {
    const Tensor points = space->from_tangent(Tensor::zeros({graph.nodes(), own_dim}, dtype)).detach();
    grow(points, forest, plan_branches(forest, own_dim, scale, largest_start_radius(*space, dtype)), 0,
         random);
    parts.push_back(points.on(nullptr));
  }
  return concatenate(parts, 1).on(manifold.shared_from_this());
}

Tensor lay_out_by_hops(const Graph& graph, const Manifold& manifold, Index dim, DType dtype, double scale,
                       Random& random) {
  const Adjacency neighbours = graph.neighbours();
  Tensor positions = pivot_scaling(neighbours, dim);
  // Nodes that have the same hops to every pivot must not start on top of each other.
  const double jitter = 0.01 / std::sqrt(dim);
  const Index width = positions.width();
  const double mean_length = mean_of(PointSet(positions.on(euclidean())).distances(neighbours.edges()));
  // A mesh buckles if it has to expand in training, so links start as long as a forest's longer steps.
  constexpr double link_length = 2;
  if (mean_length > 0) positions = positions * (link_length / mean_length);
  if (width < dim)
    positions = concatenate({positions, Tensor::zeros({graph.nodes(), dim - width}, DType::float64)}, 1);
  positions = positions + Tensor::normal(positions.shape(), jitter, random, DType::float64);
  scale = std::min(scale, largest_start_radius(manifold, dtype) / largest_magnitude(norm(positions)));
  return manifold.from_tangent(cast(positions * scale, dtype));
}

Tensor lay_out_new_nodes(const Graph& graph, const Tensor& placed, Random& random) {
  Search search(graph.nodes());
  search.spread(graph.neighbours(), all_nodes(placed.rows()));
  if (const auto lost = std::ranges::find(search.hops, -1); lost != search.hops.end()) {
    throw InputError("the new node {} has no path to a trained node, expected one to place it by",
                     excerpt(graph.names[lost - search.hops.begin()]));
  }
  std::vector<Branch> branches(graph.nodes());
  for (Branch& branch : branches) branch = {0.5, random.uniform(-0.5, 0.5)};
  const Tensor blank = Tensor::zeros({graph.nodes() - placed.rows(), placed.width()}, placed.dtype());
  Tensor points = concatenate({placed.detach(), blank.on(placed.manifold())}, 0).on(placed.manifold());
  grow(points, forest_of_search(std::move(search)), branches, placed.rows(), random);
  return points;
}

}  // namespace horo
