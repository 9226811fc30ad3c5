#pragma once

#include <horo/framework/autodiff/parameter.hpp>
#include <horo/framework/io/archive.hpp>

namespace horo {

/// A moving average of parameters whose window grows with the run (Shamir and Zhang 2013). Points are
/// averaged in the tangent space at the origin, which a learned curvature leaves as it is. That curvature is
/// not averaged.
class WeightAverage {
 public:
  /// `window` is about the fraction of the updates so far that the average looks back over.
  WeightAverage(std::vector<Parameter> parameters, double window);

  void update();
  /// Overwrites the parameters with their averages.
  void apply() const;

  Archive save() const;
  void load(const Archive& archive);

 private:
  std::vector<Parameter> parameters_;
  /// Empty before the first update.
  std::vector<Tensor> averages_;
  double window_;
  double updates_ = 0;
};

}  // namespace horo
