#include <algorithm>
#include <cmath>

#include <horo/framework/autodiff/tape.hpp>
#include <horo/framework/core/error.hpp>
#include <horo/framework/core/random.hpp>
#include <horo/framework/core/text.hpp>
#include <horo/framework/geometry/manifold.hpp>
#include <horo/framework/ops/ops.hpp>
#include <horo/models/distances/distortion.hpp>
#include <horo/models/distances/metric_placement.hpp>
#include <horo/optim/adam.hpp>

namespace horo {
namespace {

constexpr Index anchors_per_node = 128;

// The placed nodes that a new one is fitted to: its nearest few, and others evenly spaced by their distance.
// Each node gets as many, so some may come twice.
struct Anchors {
  std::vector<Index> nodes;
  std::vector<double> distances;

  void add(const LengthGraph::Paths& paths, const NodeNames& names, Index placed, double scale) {
    constexpr Index nearest = 8;
    std::vector<Node> reached = paths.order;
    std::erase_if(reached, [&](Node node) { return node >= placed; });
    if (reached.empty())
      throw InputError("the new node {} has no path to a trained node, expected one to place it by",
                       excerpt(names[paths.order.front()]));
    for (Index k = 0; k < anchors_per_node; ++k) {
      const Index rank = k < nearest ? k % std::ssize(reached)
                                     : (k - nearest) * std::ssize(reached) / (anchors_per_node - nearest);
      nodes.push_back(reached[rank]);
      distances.push_back(paths.lengths[reached[rank]] / scale);
    }
  }
};

// From beside the nearest anchor, with steps that shrink geometrically.
Tensor fitted(const Anchors& anchors, const Tensor& placed, Random& random) {
  constexpr int steps = 400;
  constexpr double last_rate_factor = 1e-4;
  const Manifold& manifold = *placed.manifold();
  const Index count = std::ssize(anchors.nodes) / anchors_per_node;
  const Tensor fixed =
      reshape(gather_rows(placed.detach(), anchors.nodes), {count, anchors_per_node, placed.width()});
  const Tensor wanted = cast(Tensor({count, anchors_per_node}, anchors.distances), DType::float32);
  const Tensor first_step =
      Tensor::normal({count, 1, placed.width()}, 0.1 / std::sqrt(placed.width()), random, placed.dtype()) *
      as_column(cast(slice(wanted, 1, 0, 1), placed.dtype()));
  const Tensor points = manifold.frame_exp(slice(fixed, 1, 0, 1), first_step).detach().track();
  const double typical = cast(mean(wanted), DType::float64).item() + 1e-12;
  Adam optimizer({{"points", points}}, {.lr = 0.05 * typical});
  for (int step = 0; step < steps; ++step) {
    {
      Tape tape;
      tape.backward(static_cast<double>(count) * mean_distortion(manifold.distance(points, fixed), wanted,
                                                                 Tensor::scalar(1, placed.dtype()),
                                                                 training_floor * typical));
    }
    optimizer.step(std::pow(last_rate_factor, static_cast<double>(step) / steps));
  }
  return reshape(points.detach(), {count, placed.width()});
}

}  // namespace

Tensor place_by_distances(const LengthGraph& graph, const NodeNames& names, const Tensor& placed,
                          double scale, std::uint64_t seed) {
  constexpr Index block = 1024;
  Random random(seed, "placement");
  std::vector<Tensor> parts;
  for (Index first = placed.rows(); first < graph.nodes(); first += block) {
    Anchors anchors;
    for (Index node = first; node < std::min(first + block, graph.nodes()); ++node)
      anchors.add(graph.paths_from(static_cast<Node>(node)), names, placed.rows(), scale);
    parts.push_back(fitted(anchors, placed, random));
  }
  return concatenate(parts, 0).on(placed.manifold());
}

}  // namespace horo
