#pragma once

#include <horo/framework/data/tables/table_dataset.hpp>
#include <horo/framework/geometry/manifold.hpp>

namespace horo {

/// A table whose rows are coordinates: in float64, and not scaled.
struct PointDataset : TableDataset {
  /// Ball coordinates, or hyperboloid coordinates with the time entry first.
  Coordinates coordinates = Coordinates::ball;
  /// On the hyperboloid: x0² - x1² - ... - xd², which is 1 / c.
  double time_excess = 0;
};

/// The rows of a file as points of `manifold`. Flat space takes them as they are, dropping any time entry.
/// Throws, naming the row, if one is not on the manifold.
Tensor points_in(const ManifoldPtr& manifold, const Samples& samples, Coordinates coordinates);

void register_point_source(Registry& registry);

}  // namespace horo
