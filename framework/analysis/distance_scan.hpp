#pragma once

#include <functional>

#include <horo/framework/geometry/hyperbolic/point_table.hpp>
#include <horo/framework/graph/adjacency.hpp>

namespace horo {

/// Measures points against all points of a table, a tile at a time, so that no N × N matrix is ever held. It
/// gives keys, which for one anchor rise with the distance and cost far less.
class DistanceScan {
 public:
  /// Points in a tile. In ten dimensions, one fits the first-level cache.
  static constexpr Index tile_size = 256;
  /// Anchors that share one pass over the tiles.
  static constexpr Index anchors_per_task = 64;

  explicit DistanceScan(const PointTable& table);
  /// Of these points alone, in this order.
  DistanceScan(const PointTable& table, std::span<const Node> points);

  Index tiles() const { return divide_up(size_, tile_size); }
  /// Fills `keys[tile_size]` for an anchor's row of a PointTable. Places past the last point get infinity.
  void measure(const double* anchor, Index tile, double* keys) const;

 private:
  Index size_;
  Index dim_;
  /// Each tile is [dim + 1, tile_size]: the coordinates, then the inverse gaps.
  Tensor storage_;
  double* tiles_;
};

/// For each anchor, a row of `anchors`, its `count` nearest among `table`, nearest first and ties by number.
/// `is_allowed(anchor, point)` is asked only of points that would otherwise be taken.
std::vector<std::vector<Node>> nearest_points(
    const PointTable& table, const PointTable& anchor_table, std::span<const Node> anchors, Index count,
    const std::function<bool(Node, Node)>& is_allowed = std::not_equal_to<>());

/// 0 ... count - 1.
std::vector<Node> all_nodes(Index count);

}  // namespace horo
