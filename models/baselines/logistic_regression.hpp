#pragma once

#include <horo/framework/tensor/tensor.hpp>

namespace horo {

/// Multinomial logistic regression, with scikit-learn's objective: C times the summed cross-entropy, plus
/// half the squared weights.
class LogisticFit {
 public:
  /// The rows are centred, and divided by one factor that gives the columns a mean variance of 1.
  LogisticFit(const Tensor& rows, std::vector<Index> labels, Index classes);

  /// Goes on from the present weights, by L-BFGS.
  void fit(double c, Index most_steps);
  Tensor logits(const Tensor& rows) const;

 private:
  /// Scaled, with a column of ones for the biases.
  Tensor inputs_of(const Tensor& rows) const;

  DType dtype_;
  Tensor centre_;
  double unit_;
  Tensor inputs_;
  std::vector<Index> labels_;
  Tensor weights_;
};

}  // namespace horo
