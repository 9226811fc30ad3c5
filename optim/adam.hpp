#pragma once

#include <horo/optim/optimizer.hpp>

namespace horo {

/// What Adam needs beyond OptimizerSettings.
struct AdamSettings {
  double beta1 = 0.9;
  double beta2 = 0.999;
  double eps = 1e-8;
  /// Divides by the largest second moment so far (Reddi, Kale and Kumar 2018).
  bool amsgrad = false;
  /// Whether a point moves by about the rate along each axis, as flat parameters do, rather than in total.
  bool rate_per_axis = false;
};

/// Riemannian Adam (Bécigneul and Ganea 2019). A point of a curved space has one second moment, of its
/// gradient's Riemannian length; anything else has one for each element, as in ordinary Adam.
class Adam : public Optimizer {
 public:
  Adam(std::vector<Parameter> parameters, const OptimizerSettings& settings, const AdamSettings& adam = {});

 private:
  static std::vector<Moment> moments_for(const AdamSettings& adam);
  void descend(const Update& update) const override;

  AdamSettings adam_;
};

/// Part of `standard_registry`.
void register_adam(Registry& registry);

}  // namespace horo
