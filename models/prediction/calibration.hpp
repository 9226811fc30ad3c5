#pragma once

#include <horo/framework/tensor/tensor.hpp>

namespace horo {

/// Calibrated logits are scale · logits + shift · log_prior. That is temperature scaling (Guo et al. 2017),
/// and for two classes of unequal size, Platt's (1999).
struct Calibration {
  double scale = 1;
  double shift = 0;

  /// Maximises the likelihood of held-out labels, under a prior that keeps a few rows from moving it far.
  static Calibration fit(const Tensor& logits, const Tensor& log_prior, std::span<const Index> labels);
  Tensor apply(const Tensor& logits, const Tensor& log_prior) const;
};

}  // namespace horo
