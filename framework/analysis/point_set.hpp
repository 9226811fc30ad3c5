#pragma once

#include <optional>
#include <span>
#include <vector>

#include <horo/framework/geometry/hyperbolic/point_table.hpp>
#include <horo/framework/graph/adjacency.hpp>

namespace horo {

/// What makes two points near. With `inner_product`, which needs flat space, minus their product stands for
/// their distance.
enum class Nearness : std::uint8_t { distance, inner_product };

/// A float64 copy of some points of any geometry, for measuring distances. It uses the fused kernels where
/// the geometry has them, and the manifold's own ops otherwise. Plain vectors count as points of flat space.
class PointSet {
 public:
  /// A coordinate that is not finite is an error.
  explicit PointSet(const Tensor& points, Nearness nearness = Nearness::distance);

  Nearness nearness() const { return nearness_; }

  Index size() const { return tables_.empty() ? points_.rows() : tables_.front().size(); }
  /// The form that the fused kernels use: a table for each factor, or none if some factor has no such
  /// kernels.
  std::span<const PointTable> tables() const { return tables_; }
  /// Null unless there is just one.
  const PointTable* table() const { return tables_.size() == 1 ? tables_.data() : nullptr; }
  static bool has_tables_for(const Manifold& manifold);
  /// Writes the rows of the tables from `first` on back into the points that they were made from.
  void write_to(const Tensor& points, Index first = 0) const;
  /// Some of the points, as rows. Only for a set without tables.
  Tensor rows(std::span<const Node> points) const;

  double distance(Index a, Index b) const;
  std::vector<double> distances(std::span<const Edge> pairs) const;
  /// The distance from the origin.
  double radius(Index point) const;
  /// The depth that is-a scores use: the norm in the unit ball for hyperbolic points, otherwise the radius.
  double norm(Index point) const { return table() != nullptr ? table()->norm(point) : radius(point); }
  /// Fills `keys` with a sort key for each of `points`, which increases with its distance from `anchor`.
  void distance_keys(Node anchor, std::span<const Node> points, std::vector<double>& keys) const;

 private:
  Tensor row(Index point) const;

  std::vector<PointTable> tables_;
  /// Undefined if there are tables.
  Tensor points_;
  Nearness nearness_;
};

}  // namespace horo
