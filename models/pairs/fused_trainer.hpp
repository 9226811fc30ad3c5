#pragma once

#include <horo/framework/analysis/point_set.hpp>
#include <horo/framework/geometry/hyperbolic/point_table.hpp>
#include <horo/models/pairs/distance_loss.hpp>
#include <horo/models/pairs/pair_epoch.hpp>

namespace horo {

using RowMarks = std::vector<std::atomic<bool>>;

/// Riemannian SGD on a DistanceLoss, one example at a time, with the gradient and the exact exp map fused
/// into one vectorised pass. Threads update the table without locks.
class FusedTrainer final : public FusedDescent {
 public:
  /// The loss as a DistanceLoss; null if it is user-defined, or if the geometry has no fused kernels.
  static const DistanceLoss* fused_form(const PairLoss& loss, const Manifold& manifold) {
    return PointSet::has_tables_for(manifold) ? loss.target<DistanceLoss>() : nullptr;
  }

  /// The rows before `first_free` never move. Points are clamped at the smallest gap of `dtype`. If `moved`
  /// is given, each row that moves is marked in it.
  FusedTrainer(const PointSet& points, const DistanceLoss& loss, DType dtype, Node first_free = 0,
               RowMarks* moved = nullptr)
      : tables_(points.tables()), loss_(loss), dtype_(dtype), first_free_(first_free), moved_(moved) {}

  double descend(const Examples& examples, StepRates rates) const override;
  double descend(kernels::Launch& on, const DrawnBlocks& blocks, std::span<const StepRates> rates,
                 bool lock_free) const override;

 private:
  template <int Stride>
  class FactorPass;
  [[noreturn]] void refuse_long_move() const;
  /// Only hyperbolic space by itself takes angular steps.
  bool turns() const {
    return tables_.size() == 1 && tables_.front().manifold().has(Ability::hyperbolic_coordinates);
  }

  /// One for each factor.
  std::span<const PointTable> tables_;
  DistanceLoss loss_;
  DType dtype_;
  Node first_free_;
  RowMarks* moved_;
};

}  // namespace horo
