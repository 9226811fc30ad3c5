#pragma once

#include <horo/framework/data/tables/table_dataset.hpp>
#include <horo/framework/geometry/manifold.hpp>

namespace horo {

/// A table whose rows are coordinates: in float64, and not scaled.
struct PointDataset : TableDataset {
  /// Those of the ball, or of the hyperboloid with the time entry first.
  Coordinates coordinates = Coordinates::ball;
  /// On the hyperboloid: x0² less the squares of the others, which is 1 / c.
  double time_excess = 0;
};

/// The rows of a file as points of `manifold`. Flat space takes them as they are, less a time entry. A row
/// that is not a point is refused by its number.
Tensor points_in(const ManifoldPtr& manifold, const Samples& samples, Coordinates coordinates);

void register_point_source(Registry& registry);

}  // namespace horo
