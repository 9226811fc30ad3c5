#include <algorithm>
#include <map>

#include <horo/framework/geometry/directions.hpp>
#include <horo/framework/ops/ops.hpp>
#include <horo/models/distances/sarkar.hpp>

namespace horo {
namespace {

// For each node, the directions of its edges to its parent and from there to its grandparent, among those
// that are spread about the parent.
struct Fans {
  Fans(const LengthGraph::Paths& tree, Index dim, Random& random)
      : outward(Tensor::zeros({std::ssize(tree.previous), dim}, DType::float64)), backward(outward.clone()) {
    // More directions than this take long to spread, and gain little over random ones.
    constexpr Index most_spread = 200;
    std::vector<Index> children(tree.previous.size());
    for (const Node node : std::span(tree.order).subspan(1)) ++children[tree.previous[node]];
    std::map<Index, Tensor> of_degree;
    std::vector<Index> taken(tree.previous.size());
    for (const Node node : std::span(tree.order).subspan(1)) {
      const Node parent = tree.previous[node];
      const Index above = tree.previous[parent] == no_node ? 0 : 1;
      Tensor& directions = of_degree[children[parent] + above];
      if (const Index degree = children[parent] + above; !directions.defined()) {
        directions = degree <= most_spread || dim == 2
                         ? spread_directions(degree, dim, random)
                         : Tensor::normal({degree, dim}, 1, random, DType::float64);
        directions = directions / norm(directions, Axis::keep);
      }
      const auto* all = directions.data<const double>();
      std::copy_n(all + (above + taken[parent]++) * dim, dim, outward.data<double>() + node * dim);
      std::copy_n(all, above * dim, backward.data<double>() + node * dim);
    }
  }

  Tensor outward, backward;
};

Tensor unit_rows(const Tensor& rows) { return rows / (norm(rows, Axis::keep) + 1e-300); }

}  // namespace

Node central_node(const LengthGraph& graph, Node start) {
  const LengthGraph::Paths paths = graph.paths_from(graph.paths_from(start).order.back());
  Node middle = paths.order.back();
  const double half = paths.lengths[middle] / 2;
  while (paths.previous[middle] != no_node &&
         paths.lengths[middle] - half > half - paths.lengths[paths.previous[middle]])
    middle = paths.previous[middle];
  return middle;
}

Tensor sarkar_points(const LengthGraph::Paths& tree, const Manifold& space, Index dim, double stretch,
                     Random& random) {
  std::vector<std::vector<Index>> levels;
  std::vector<Index> depths(tree.previous.size());
  for (const Node node : std::span(tree.order).subspan(1)) {
    depths[node] = depths[tree.previous[node]] + 1;
    levels.resize(std::max(std::ssize(levels), depths[node]));
    levels[depths[node] - 1].push_back(node);
  }
  const Fans fans(tree, dim, random);
  Tensor points = space.from_tangent(Tensor::zeros(fans.outward.shape(), DType::float64));
  // In the frame at each point, the direction that leads back to its parent.
  const Tensor way_back = Tensor::zeros(points.shape(), DType::float64);
  for (const std::vector<Index>& level : levels) {
    std::vector<Index> parents;
    std::vector<double> lengths;
    for (const Index node : level) {
      parents.push_back(tree.previous[node]);
      lengths.push_back(stretch * (tree.lengths[node] - tree.lengths[parents.back()]));
    }
    // This reflection takes the fan's first direction to the way back.
    const Tensor mirror = unit_rows(gather_rows(fans.backward, level) - gather_rows(way_back, parents));
    const Tensor own = gather_rows(fans.outward, level);
    const Tensor directions = own - 2 * dot(own, mirror, Axis::keep) * mirror;
    const Tensor starts = gather_rows(points, parents);
    const Tensor ends = space.frame_exp(starts, directions * Tensor({std::ssize(level), 1}, lengths));
    scatter_rows(points, level, ends);
    scatter_rows(way_back, level, -unit_rows(space.frame_transport(starts, ends, directions)));
  }
  return points;
}

}  // namespace horo
