#pragma once

#include <horo/framework/ops/reduction.hpp>

// None of these overflows, and an entry of -infinity has probability 0.
namespace horo {

/// ln Σ eˣ along an axis; x minus that; and the exponential of the latter.
Tensor logsumexp(const Tensor& x, int axis = -1, Axis reduced = Axis::drop);
Tensor log_softmax(const Tensor& x, int axis = -1);
Tensor softmax(const Tensor& x, int axis = -1);
Tensor logsumexp(const Tensor& x, const std::vector<int>& axes, Axis reduced = Axis::drop);

}  // namespace horo
