#pragma once

#include <horo/framework/geometry/manifold.hpp>
#include <horo/models/maps/map_scorer.hpp>

namespace horo {

/// The loss of t-SNE (van der Maaten and Hinton 2008): exaggeration · Σ p·ln(1 + s) + ln Σ 1 / (1 + s), over
/// the ordered pairs of points. Here p is shared out evenly over each row's neighbours, and s is the squared
/// distance d². In hyperbolic space s is 4·sinh²(√c·d / 2) / c, so that repulsion fades as fast as the room
/// grows, as it does in the plane. With d² there, points would crowd at the boundary.
class NeighbourLoss {
 public:
  explicit NeighbourLoss(const NeighbourLists& nearest);

  /// Whether `fused` takes these points: those of two dimensions, in a built-in geometry of fixed curvature.
  static bool can_fuse(const Tensor& points);
  /// One op, in float32 and on the CPU. It sums the repulsion of a cell at once where the cell's size is
  /// below `theta` times its distance (Barnes and Hut 1986), and so is exact at 0.
  Tensor fused(const Tensor& points, double exaggeration, double theta) const;
  /// Its plain version. Only `repelling` repel, and their sum is scaled up to that of all points.
  Tensor plain(const Tensor& points, double exaggeration, std::span<const Index> repelling) const;

 private:
  /// Symmetric, with a weight for each edge. They sum to 1.
  Adjacency graph_;
  std::vector<float> weights_;
};

}  // namespace horo
