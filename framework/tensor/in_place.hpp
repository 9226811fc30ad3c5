#pragma once

#include <horo/framework/tensor/tensor.hpp>

// Internal: work on tensors that is not recorded, on either device.
namespace horo::kernels {

/// Tensor::full, for an op that runs on `device`.
Tensor full_on(Device device, const Shape& shape, double value, DType dtype);

/// For tensors of one shape and floating type.
void add_to(const Tensor& sum, const Tensor& term);

enum class Scatter : std::uint8_t { add, overwrite };
/// Adds or writes slice i of `values` to slice rows[i] of `table`, in order. The rows are in range.
void scatter(Scatter how, const Tensor& table, std::span<const Index> rows, const Tensor& values);

/// Inside a step on the GPU, has a kernel check that every element lies strictly between the bounds, and
/// returns true. Elsewhere it returns false, and the caller checks the numbers itself.
bool defer_check(const Tensor& x, double above, double below);

}  // namespace horo::kernels
