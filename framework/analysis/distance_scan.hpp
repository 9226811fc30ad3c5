#pragma once

#include <functional>

#include <horo/framework/analysis/point_set.hpp>
#include <horo/framework/graph/adjacency.hpp>

namespace horo {

/// Compares anchors with all points of a set, a tile at a time, so that no N × N matrix is ever held. It
/// returns sort keys, which for one anchor increase with the distance and cost far less to compute.
class DistanceScan {
 public:
  /// Points in a tile. In ten dimensions, a tile fits the first-level cache.
  static constexpr Index tile_size = 256;
  /// Anchors that share one pass over the tiles.
  static constexpr Index anchors_per_task = 64;

  explicit DistanceScan(const PointSet& set);
  /// Scans only these points, in this order.
  DistanceScan(const PointSet& set, std::span<const Node> points);

  Index tiles() const { return divide_up(size_, tile_size); }
  /// Fills `keys[tile_size]` for the point `anchor` of `anchors`. Keys past the last point are infinite.
  void measure(const PointSet& anchors, Index anchor, Index tile, double* keys) const;

 private:
  Index size_;
  /// With fused kernels, [tiles, rows, tile_size]: for each factor the ball coordinates, then the inverse
  /// gaps.
  Tensor packed_;
  const double* packed_values_ = nullptr;
  /// Without them, the points of each tile.
  std::vector<Tensor> plain_tiles_;
};

/// For each anchor (a point of `anchor_set`), its `count` nearest points in `set`, nearest first and with
/// ties broken by index. `is_allowed(anchor, point)` is called only for points that would otherwise be kept.
std::vector<std::vector<Node>> nearest_points(
    const PointSet& set, const PointSet& anchor_set, std::span<const Node> anchors, Index count,
    const std::function<bool(Node, Node)>& is_allowed = std::not_equal_to<>());

/// 0 ... count - 1.
std::vector<Node> all_nodes(Index count);

}  // namespace horo
