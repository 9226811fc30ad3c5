#pragma once

#include <horo/framework/core/random.hpp>
#include <horo/framework/tensor/tensor.hpp>

// Internal: the special functions and draws behind the distributions, as differentiable ops on float64.

namespace horo::scalar_ops {

/// lnΓ(α + β) - lnΓ(β), or its first derivative in β.
Tensor log_gamma_rise(const Tensor& beta, double alpha, int derivative = 0);

/// The distribution of the odds t / (1 - t) for t ~ Beta(α, β). Unlike t, they stay accurate in the far tail.
Tensor beta_odds_cdf(const Tensor& odds, double alpha, const Tensor& beta);
Tensor beta_odds_quantile(const Tensor& probability, double alpha, const Tensor& beta);

/// The distribution of the length of a standard normal vector of `dim` entries.
Tensor chi_cdf(const Tensor& length, Index dim);
Tensor chi_quantile(const Tensor& probability, Index dim);

/// The sum over k ≥ 1 of tᵏ·(1 - α)ₖ / (k·(α + β)ₖ), which the KL of two Möbius distributions needs.
Tensor kl_series(const Tensor& t, double alpha, const Tensor& beta);

/// Draws give the same bits on any number of threads.
Tensor standard_normal(const Shape& shape, Random& random, DType dtype);
/// One draw from Gamma(shape, 1) for each of `shapes`.
Tensor standard_gamma(const Tensor& shapes, Random& random);

}  // namespace horo::scalar_ops
