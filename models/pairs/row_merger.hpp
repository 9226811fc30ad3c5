#pragma once

#include <horo/models/data_parallel.hpp>
#include <horo/models/pairs/fused_trainer.hpp>

namespace horo {

/// Brings the tables of processes that train on different pairs together again.
class RowMerger {
 public:
  RowMerger(const PointTable& table, DataParallel& parallel);

  RowMarks& moved() { return moved_; }
  /// Puts each row at the geodesic midpoint of the places that parts have moved it to, and clears the marks.
  /// Past two parts, that is a running mean along geodesics, which holds as far out as points do.
  void merge();

 private:
  SparseRows take_moved_rows();
  void join(const SparseRows& arrivals);

  const PointTable& table_;
  DataParallel& parallel_;
  /// The space of the table's coordinates.
  ManifoldPtr ball_;
  RowMarks moved_;
  /// How many parts' places each row holds so far. Zero between merges.
  std::vector<std::int32_t> joined_;
};

}  // namespace horo
