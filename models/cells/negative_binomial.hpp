#pragma once

#include <horo/framework/tensor/tensor.hpp>

namespace horo {

/// For each row of counts[n, genes], the sum of their log-probabilities under negative binomials with means μ
/// [n, genes] and variances μ + μ² / θ, for θ [genes]. The counts are constants.
Tensor negative_binomial_log_density(const Tensor& counts, const Tensor& log_mu, const Tensor& log_theta);

}  // namespace horo
