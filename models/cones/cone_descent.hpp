#pragma once

#include <horo/models/cones/cone_loss.hpp>
#include <horo/models/pairs/pair_epoch.hpp>

namespace horo {

/// The fused trainer of cones. It holds a copy of the points in cone coordinates.
class ConeDescent final : public FusedDescent {
 public:
  /// The most false pairs in an example.
  static constexpr Index most_negatives = 31;

  /// The rows before `first_free` never move.
  ConeDescent(const Tensor& points, const ConeLoss& loss, Node first_free = 0);

  double descend(const Examples& examples, StepRates rates) const override;
  double descend(kernels::Launch& on, const DrawnBlocks& blocks, std::span<const StepRates> rates,
                 bool lock_free) const override;

  /// The points as they are now.
  Tensor points() const;

 private:
  StepRates in_cone_units(StepRates rates) const;

  ManifoldPtr manifold_;
  DType dtype_;
  ConeLoss loss_;
  Node first_free_;
  double rate_factor_;
  Tensor coordinates_;
  std::span<double> numbers_;
};

}  // namespace horo
