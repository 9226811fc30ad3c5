#pragma once

#include <horo/framework/autodiff/tape.hpp>

namespace horo {

/// The gradient of a one-element `output` with respect to each of `inputs`, which are tracked and may be
/// intermediate values. It is zero for an input that the output did not use. The tape and every `.grad()`
/// stay as they are.
std::vector<Tensor> grad(const Tensor& output, const std::vector<Tensor>& inputs);

/// The same, but the gradients are recorded, so that a loss can use them. An op without a second derivative
/// throws.
///
///     const Tensor slope = grad(sum(critic(x)), {x}, Tape::create_graph)[0];
///     tape.backward(loss + mean(square(norm(slope) - 1)));
std::vector<Tensor> grad(const Tensor& output, const std::vector<Tensor>& inputs, Tape::CreateGraph create);

/// Both for outputs of any shape, given their upstream gradients: a vector-Jacobian product.
std::vector<Tensor> grad(const std::vector<Tensor>& outputs, const std::vector<Tensor>& inputs,
                         const std::vector<Tensor>& output_grads);
std::vector<Tensor> grad(const std::vector<Tensor>& outputs, const std::vector<Tensor>& inputs,
                         const std::vector<Tensor>& output_grads, Tape::CreateGraph create);

}  // namespace horo
