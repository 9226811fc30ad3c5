#include <cmath>

#include <horo/framework/analysis/neighbour_search.hpp>
#include <horo/framework/autodiff/tape.hpp>
#include <horo/framework/backend/cpu/vector_math.hpp>
#include <horo/framework/core/parallel.hpp>
#include <horo/framework/geometry/hyperbolic/point_table.hpp>
#include <horo/framework/ops/ops.hpp>
#include <horo/models/maps/neighbour_loss.hpp>
#include <horo/models/maps/repulsion.hpp>

namespace horo {
namespace {

// Σ p·ln(1 + s), and each point's pull.
double attract(std::span<const DiskPoint> points, const Adjacency& graph, std::span<const float> weights,
               std::span<Force<float>> pulls) {
  return parallel_sum(std::ssize(points), 1024, [&](Index begin, Index end) {
    constexpr Index ahead = 32;
    const std::span<const Node> targets = graph.targets();
    const Index first = graph.starts()[begin];
    std::vector<float> logs(graph.starts()[end] - first);
    for (Index row = begin; row < end; ++row) {
      const DiskPoint own = points[row];
      Force<float> pull;
      for (Index k = graph.starts()[row]; k < graph.starts()[row + 1]; ++k) {
        __builtin_prefetch(&points[targets[std::min(k + ahead, std::ssize(targets) - 1)]]);
        const Offset<float> offset(own.x, own.y, own.gap, points[targets[k]]);
        pull.add(offset, weights[k] / offset.denominator);
        logs[k - first] = offset.denominator / offset.gaps;
      }
      pulls[row] = pull;
    }
    kernels::log(logs.data(), logs.data(), std::ssize(logs));
    return static_cast<double>(kernels::dot(logs.data(), &weights[first], std::ssize(logs)));
  });
}

Tensor spread_of(const Tensor& distances, const Manifold& manifold) {
  if (!manifold.has(Ability::hyperbolic_coordinates)) return square(distances);
  const Tensor c = cast(manifold.curvature(), distances.dtype());
  return 4 * square(sinh(0.5 * sqrt(c) * distances)) / c;
}

}  // namespace

NeighbourLoss::NeighbourLoss(const NeighbourLists& nearest) {
  const std::vector<Edge> edges = edges_to_neighbours(nearest);
  graph_ = Adjacency::undirected(std::ssize(nearest), edges);
  weights_.resize(graph_.size());
  const float share = 0.5F / static_cast<float>(edges.size());
  parallel_for(graph_.nodes(), 1024, [&](Index begin, Index end) {
    for (Index row = begin; row < end; ++row) {
      for (Index k = graph_.starts()[row]; k < graph_.starts()[row + 1]; ++k) {
        const Node other = graph_.targets()[k];
        weights_[k] = share * static_cast<float>(std::ranges::count(nearest[row], other) +
                                                 std::ranges::count(nearest[other], row));
      }
    }
  });
}

bool NeighbourLoss::can_fuse(const Tensor& points) {
  return points.width() == 2 && points.manifold()->has(Ability::fused_kernels) &&
         !points.manifold()->learns_curvature();
}

Tensor NeighbourLoss::fused(const Tensor& points, double exaggeration, double theta) const {
  const double c = points.manifold()->c();
  const Tensor ball = cast(to_ball_form(*points.manifold(), points).on(nullptr), DType::float64);
  const auto* coordinates = ball.data<const double>();
  std::vector<DiskPoint> disk(ball.rows());
  for (Index row = 0; row < ball.rows(); ++row) {
    const double x = coordinates[2 * row];
    const double y = coordinates[2 * row + 1];
    disk[row] = {static_cast<float>(x), static_cast<float>(y), static_cast<float>(1 - c * (x * x + y * y))};
  }
  std::vector<Force<float>> pulls(disk.size());
  std::vector<Force<float>> pushes(disk.size());
  const double attraction = attract(disk, graph_, weights_, pulls);
  const double total = repel(disk, static_cast<float>(theta), pushes);

  const Tensor gradient = Tensor::empty(ball.shape(), DType::float64);
  auto* out = gradient.data<double>();
  for (std::size_t row = 0; row < disk.size(); ++row) {
    // A pair counts in both orders, and the derivative of s has a factor of 8.
    const auto net = [&](float Force<float>::* part) {
      return 16 * (exaggeration * pulls[row].*part - pushes[row].*part / total);
    };
    const double outward = c * net(&Force<float>::square) / disk[row].gap;
    out[2 * row] = net(&Force<float>::x) + outward * disk[row].x;
    out[2 * row + 1] = net(&Force<float>::y) + outward * disk[row].y;
  }
  return record(Tensor::scalar(exaggeration * attraction + std::log(total), points.dtype()), {ball},
                [=](const Tensor& grad) { ball.add_grad(gradient * grad.item()); });
}

Tensor NeighbourLoss::plain(const Tensor& points, double exaggeration,
                            std::span<const Index> repelling) const {
  const Manifold& manifold = *points.manifold();
  std::array<std::vector<Index>, 2> ends;
  std::vector<double> weights;
  for (Index row = 0; row < graph_.nodes(); ++row) {
    for (Index k = graph_.starts()[row]; k < graph_.starts()[row + 1] && graph_.targets()[k] < row; ++k) {
      ends[0].push_back(row);
      ends[1].push_back(graph_.targets()[k]);
      weights.push_back(2 * weights_[k]);
    }
  }
  const Tensor lengths = manifold.distance(gather_rows(points, ends[0]), gather_rows(points, ends[1]));
  const Tensor attraction =
      dot(Tensor({std::ssize(weights)}, weights, points.dtype()), log(1 + spread_of(lengths, manifold)));
  const auto count = static_cast<double>(repelling.size());
  const Tensor distances = manifold.pairwise_distance(points, gather_rows(points, repelling));
  const Tensor total =
      (sum(1 / (1 + spread_of(distances, manifold))) - count) * (static_cast<double>(points.rows()) / count);
  return exaggeration * attraction + log(total);
}

}  // namespace horo
