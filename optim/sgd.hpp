#pragma once

#include <horo/optim/optimizer.hpp>

namespace horo {

/// Riemannian stochastic gradient descent (Bonnabel 2013), with momentum if that is above 0.
class Sgd : public Optimizer {
 public:
  Sgd(std::vector<Parameter> parameters, const OptimizerSettings& settings, double momentum = 0);
  bool is_plain_descent() const override;

 private:
  void descend(const Update& update) const override;

  double momentum_;
};

/// Part of `standard_registry`.
void register_sgd(Registry& registry);

}  // namespace horo
