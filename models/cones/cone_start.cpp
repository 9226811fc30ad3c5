#include <algorithm>
#include <cmath>

#include <horo/framework/graph/forest.hpp>
#include <horo/framework/ops/ops.hpp>
#include <horo/models/cones/cone_start.hpp>

namespace horo {

namespace {

// A hyperbolic cone meets the boundary in a ball, and one cone lies in another if its ball does.
struct Shadows {
  // [nodes, dim - 1]. All lie in the unit ball.
  Tensor centres;
  std::vector<double> radii;
};

// On a line, siblings stand side by side. Otherwise they take random directions, and radii that would fit in
// half as many dimensions, so that they seldom overlap.
Shadows nested_shadows(const Adjacency& parents, Index dim, double most_log_ratio, Random& random) {
  const Forest forest = forest_of_hierarchy(parents);
  const std::vector<SubtreeShare> shares = subtree_shares(forest);
  const Index nodes = parents.nodes();
  const double levels = 1 + std::ranges::max(forest.depth);
  const double power = std::min(1.0, 2 / static_cast<double>(dim));
  const double spare = std::max(0.01, most_log_ratio - power * std::log(nodes));
  const double shrink = std::exp(-std::min(0.5, spare / levels));

  const Tensor normal = Tensor::normal({nodes, dim}, 1, random, DType::float64);
  Shadows shadows{normal / norm(normal, Axis::keep), std::vector<double>(nodes)};
  const std::span centres = shadows.centres.values<double>();
  for (const Node node : forest.order) {
    const Node parent = forest.parent[node];
    const double outer = parent == no_node ? 1 : shadows.radii[parent];
    shadows.radii[node] = outer * shrink * std::pow(shares[node].fraction, power);
    for (Index j = 0; j < dim; ++j) {
      double& entry = centres[node * dim + j];
      const double offset =
          dim == 1 ? 2 * shares[node].place * outer : 0.9 * entry * (outer - shadows.radii[node]);
      entry = (parent == no_node ? 0 : centres[parent * dim + j]) + offset;
    }
  }
  return shadows;
}

// The norm at which an entailment cone's shadow has this angular radius, by bisection.
double norm_with_shadow(const Cone& cone, double angle) {
  double low = cone.least_norm();
  double high = 1;
  for (int step = 0; step < 52; ++step) {
    const double norm = (low + high) / 2;
    const double aperture = std::asin(cone.size * (1 - norm * norm) / norm);
    (std::tan(aperture / 2) * (1 - norm) / (1 + norm) > std::tan(angle / 2) ? low : high) = norm;
  }
  return low;
}

// Stereographic projection takes balls to caps of the sphere.
Tensor entailment_cones_with(const Cone& cone, const Shadows& shadows) {
  const Index nodes = shadows.centres.rows();
  const Tensor distances = norm(shadows.centres, Axis::keep) + 1e-300;
  const Tensor radii({nodes, 1}, shadows.radii);
  const Tensor far_edges = 2 * atan(distances + radii);
  const Tensor near_edges = 2 * atan(distances - radii);
  const Tensor middles = (far_edges + near_edges) / 2;
  std::vector<double> norms = ((far_edges - near_edges) / 2).to_vector();
  for (double& value : norms) value = norm_with_shadow(cone, value);
  return Tensor({nodes, 1}, norms) *
         concatenate({sin(middles) * shadows.centres / distances, cos(middles)}, 1);
}

// A shadow of radius 1 is that of a point at the origin of the ball.
Tensor cones_with(const Cone& cone, const Shadows& shadows) {
  if (cone.kind == Cone::Kind::entailment) return entailment_cones_with(cone, shadows);
  const Tensor radii({shadows.centres.rows(), 1}, shadows.radii);
  if (cone.kind == Cone::Kind::umbral) return concatenate({shadows.centres * std::sinh(cone.size), radii}, 1);
  const double unit = cone.size - std::sqrt(std::max(0.0, cone.size * cone.size - 1));
  return concatenate({shadows.centres * unit, sqrt(radii * unit * (2 * cone.size - radii * unit))}, 1);
}

// Each node's place in a depth-first order that has it after all of its parents. Siblings come by priority.
std::vector<double> places_top_down(const Adjacency& parents, const Adjacency& children,
                                    const std::vector<Index>& priority) {
  std::vector<Index> waiting(parents.nodes());
  std::vector<Node> ready;
  for (Node node = 0; node < parents.nodes(); ++node) {
    waiting[node] = parents.degree(node);
    if (waiting[node] == 0) ready.push_back(node);
  }
  std::vector<double> places(parents.nodes());
  for (Index done = 0, sorted = 0; !ready.empty(); ++done) {
    std::ranges::sort(ready.begin() + sorted, ready.end(), {}, [&](Node node) { return priority[node]; });
    const Node node = ready.back();
    ready.pop_back();
    sorted = std::ssize(ready);
    places[node] = static_cast<double>(done);
    for (const Node child : children[node]) {
      if (--waiting[child] == 0) ready.push_back(child);
    }
  }
  return places;
}

// Two such orders, with opposite priorities, give a tree exactly. More of them rule out more of a DAG's false
// pairs.
Tensor nested_orthants(const Adjacency& parents, Index dim, Random& random) {
  const Adjacency children = parents.reversed();
  const Index nodes = parents.nodes();
  std::vector<Index> priority = indices(nodes);
  std::vector<Tensor> columns(dim);
  for (Index j = 0; j < dim; ++j) {
    if (j % 2 == 0) random.shuffle(priority);
    for (Index& value : priority) value = -value;
    columns[j] = Tensor({nodes, 1}, places_top_down(parents, children, priority));
  }
  return (concatenate(columns, 1) - static_cast<double>(nodes) / 2) * (0.1 / std::sqrt(nodes));
}

}  // namespace

Tensor nested_cones(const Cone& cone, const Adjacency& parents, Index dim, double largest_radius,
                    Random& random) {
  const DeviceScope on_cpu(Device::cpu);
  if (cone.kind == Cone::Kind::order) return nested_orthants(parents, dim, random);
  return cones_with(cone, nested_shadows(parents, dim - 1, largest_radius, random));
}

Tensor random_cones(const Cone& cone, Index nodes, Index dim, Random& random) {
  const DeviceScope on_cpu(Device::cpu);
  if (cone.kind == Cone::Kind::order) return Tensor::uniform({nodes, dim}, -0.1, 0.1, random, DType::float64);
  return cones_with(cone, {Tensor::normal({nodes, dim - 1}, 0.1 / std::sqrt(dim), random, DType::float64),
                           std::vector(nodes, 0.3)});
}

}  // namespace horo
