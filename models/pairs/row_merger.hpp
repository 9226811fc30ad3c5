#pragma once

#include <horo/models/data_parallel.hpp>
#include <horo/models/pairs/fused_trainer.hpp>

namespace horo {

/// Merges the point tables of processes that train on different pairs.
class RowMerger {
 public:
  /// Angular steps part a row's positions by angles whose geodesic midpoint lies far inward. If the parts
  /// take them,
  /// directions and radii are averaged separately.
  RowMerger(const PointTable& table, DataParallel& parallel, bool takes_angular_steps);

  RowMarks& moved() { return moved_; }
  /// Sets each row to the geodesic midpoint of the positions that the parts have moved it to, and clears the
  /// marks. With more than two parts it is a running mean along geodesics, which stays accurate at any radius
  /// that the points can represent.
  void merge();

 private:
  SparseRows take_moved_rows();
  void join(const SparseRows& received);

  const PointTable& table_;
  DataParallel& parallel_;
  /// The space of the table's coordinates.
  ManifoldPtr ball_;
  bool averages_radii_;
  RowMarks moved_;
  /// For each row, how many parts' positions have been averaged so far. Zero between merges.
  std::vector<std::int32_t> joined_;
};

}  // namespace horo
