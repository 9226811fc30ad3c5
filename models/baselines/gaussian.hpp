#pragma once

#include <optional>

#include <horo/framework/tensor/tensor.hpp>

namespace horo {

/// Probabilistic PCA (Tipping and Bishop 1999), by maximum likelihood. With as many components as columns it
/// is one Gaussian with a full covariance.
class GaussianFit {
 public:
  /// Nothing if a deviation would be below a thousandth of the columns' own, where the likelihood has no
  /// bound.
  static std::optional<GaussianFit> of(const Tensor& rows, Index components);

  /// In float64.
  Tensor log_density(const Tensor& rows) const;

 private:
  Tensor centre_;
  Tensor axes_;
  /// Along each axis, and along every other direction.
  Tensor variances_;
  double noise_ = 1;
};

}  // namespace horo
