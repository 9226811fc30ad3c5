#pragma once

#include <horo/models/pairs/distance_loss.hpp>
#include <horo/models/pairs/examples.hpp>

namespace horo {

/// A Riemannian step at radius r changes a point's direction by about e^-r, and the loss depends on that
/// direction as little, so points far out stay wherever they started. The angular step adds a turn about the
/// origin, which keeps their radii. It is the loss's gradient in a point's direction, scaled so that a lone
/// pair closes or opens a fixed fraction of its angle: the rate, times the error in its probability, times
/// c|x|² and c|y|² of its ball coordinates. The last two make it vanish where space is nearly flat.
///
/// This is the version for the tape. The fused trainer has its own, which must match it.
class AngularStep {
 public:
  /// Plans the step of examples begin ... end - 1, from hyperbolic `points` as they are now.
  AngularStep(Tensor points, const DistanceLoss& loss, const Examples& examples, Index begin, Index end,
              double rate);

  /// Takes it from wherever the points have since moved.
  void take() const;

 private:
  Tensor points_;
  std::vector<Index> rows_;
  /// What is added to the coordinates of those rows in the unit ball, before their lengths are restored.
  Tensor shifts_;
};

}  // namespace horo
