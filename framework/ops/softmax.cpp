

#include <horo/framework/autodiff/tape.hpp>
#include <horo/framework/ops/arithmetic.hpp>
#include <horo/framework/ops/elementwise.hpp>
#include <horo/framework/ops/map_function.hpp>
#include <horo/framework/ops/shape.hpp>
#include <horo/framework/ops/softmax.hpp>

namespace horo {
namespace {

// What to subtract before exponentials are taken. An infinite peak would turn its whole row into NaN.
Tensor finite_peak(const Tensor& x, int axis) {
  if (!is_floating(x.dtype())) refuse_dtype("softmax", x.dtype());
  return map_function(functions::ZeroIfInfinite{}, max(x.detach(), axis, Axis::keep));
}

}  // namespace

Tensor logsumexp(const Tensor& x, int axis, Axis reduced) {
  const Tensor peak = finite_peak(x, axis);
  const Tensor weights = exp(x.detach() - peak);
  const Tensor total = sum(weights, axis, Axis::keep);
  const Tensor result =
      record(log(total) + peak, {x}, differentiable([=](const Tensor& grad) {
               x.add_grad(Tape::current() == nullptr ? weights * (grad / total) : softmax(x, axis) * grad);
             }));
  return reduced == Axis::keep ? result : reshape(result, x.shape().without(axis));
}

Tensor logsumexp(const Tensor& x, const std::vector<int>& axes, Axis reduced) {
  return reduce_axes(x, axes, reduced, logsumexp);
}

Tensor log_softmax(const Tensor& x, int axis) {
  const Tensor shifted = x.detach() - finite_peak(x, axis);
  const Tensor weights = exp(shifted);
  const Tensor total = sum(weights, axis, Axis::keep);
  return record(shifted - log(total), {x}, differentiable([x, axis, weights, total](const Tensor& grad) {
                  const Tensor summed = sum(grad, axis, Axis::keep);
                  x.add_grad(grad - (Tape::current() == nullptr ? weights * (summed / total)
                                                                : softmax(x, axis) * summed));
                }));
}

Tensor softmax(const Tensor& x, int axis) {
  const Tensor weights = exp(x.detach() - finite_peak(x, axis));
  const Tensor probabilities = weights / sum(weights, axis, Axis::keep);
  return record(probabilities, {x}, differentiable([x, axis, probabilities](const Tensor& grad) {
                  x.add_grad(probabilities * (grad - sum(grad * probabilities, axis, Axis::keep)));
                }));
}

}  // namespace horo
