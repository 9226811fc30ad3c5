#pragma once

#include <horo/framework/tensor/tensor.hpp>

// The ops that the built-in layers and optimizers are made of, beside the documented ones.
namespace horo::fused {

struct Standardised {
  Tensor values;
  /// Not recorded.
  Tensor centre;
  Tensor variance;
};

/// Batch normalisation of the columns of x[rows, width].
Standardised standardise_batch(const Tensor& x, const Tensor& scale, const Tensor& shift, double eps);

/// Like `x`: 0 with probability `rate`, and otherwise 1 / (1 - rate). Element i takes the draw `first_draw` +
/// i of the seed's stream.
Tensor dropout_mask(const Tensor& x, double rate, std::uint64_t seed, Index first_draw);

/// Each row, shortened to `radius` if it is longer.
Tensor clip_length(const Tensor& x, double radius);

/// The inner product of two whole tensors, as a float64 scalar. Not recorded.
Tensor total_product(const Tensor& a, const Tensor& b);

}  // namespace horo::fused
