#pragma once

#include <horo/framework/geometry/hyperbolic/point_table.hpp>
#include <horo/models/pairs/distance_loss.hpp>
#include <horo/models/pairs/examples.hpp>

namespace horo {

using RowMarks = std::vector<std::atomic<bool>>;

/// Riemannian SGD on a DistanceLoss, one example at a time, with the gradient and the exact exp map fused
/// into one vectorised pass. Several threads may call `descend` at once: they update the table without locks.
class FusedTrainer {
 public:
  /// A negative whose softmax or edge probability is below this is not moved. Most are far below it, and not
  /// writing their rows accounts for much of the speed.
  static constexpr double negligible_probability = 1e-4;

  /// The loss as a DistanceLoss; null if it is user-defined, or if the geometry has no fused kernels.
  static const DistanceLoss* fused_form(const PairLoss& loss, const Manifold& manifold) {
    return manifold.has(Ability::fused_kernels) ? loss.target<DistanceLoss>() : nullptr;
  }

  /// The rows before `first_free` never move. Points are clamped at the smallest gap of `dtype`. If `moved`
  /// is given, each row that moves is marked in it.
  FusedTrainer(const PointTable& table, const DistanceLoss& loss, DType dtype, Node first_free = 0,
               RowMarks* moved = nullptr)
      : table_(table), loss_(loss), dtype_(dtype), first_free_(first_free), moved_(moved) {}

  /// Takes a step for each example, and returns the sum of their losses.
  double descend(const Examples& examples, double rate) const;

 private:
  template <int Stride>
  class Pass;

  const PointTable& table_;
  DistanceLoss loss_;
  DType dtype_;
  Node first_free_;
  RowMarks* moved_;
};

}  // namespace horo
