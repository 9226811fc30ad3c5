#include <cmath>
#include <numeric>

#include <horo/framework/autodiff/gradient_check.hpp>
#include <horo/framework/autodiff/tape.hpp>
#include <horo/framework/core/error.hpp>
#include <horo/framework/core/random.hpp>

namespace horo {
namespace {

std::vector<Tensor> tape_gradients(const std::function<Tensor()>& function, const std::vector<Tensor>& inputs,
                                   const Tensor& weights) {
  std::vector<bool> was_tracked;
  was_tracked.reserve(inputs.size());
  for (const Tensor& input : inputs) was_tracked.push_back(input.tracked());
  for (const Tensor& input : inputs) input.track().clear_grad();
  Tape tape;
  if (const Tensor output = function(); output.tracked()) tape.backward(output, weights);
  std::vector<Tensor> gradients;
  gradients.reserve(inputs.size());
  for (const Tensor& input : inputs) gradients.push_back(input.grad().clone());
  for (std::size_t i = 0; i < inputs.size(); ++i) inputs[i].track(was_tracked[i]).clear_grad();
  return gradients;
}

}  // namespace

GradientCheck check_gradient(const std::function<Tensor()>& function, const std::vector<Tensor>& inputs,
                             const GradientTolerance& tolerance) {
  if (std::ranges::any_of(inputs, [](const Tensor& input) { return input.dtype() != DType::float64; })) {
    throw InputError(
        "check_gradient: received float32, expected float64 inputs; finite differences need that precision");
  }
  const PauseTape pause;
  // A random weighting of the outputs, because errors can cancel in a plain sum.
  Random random(0, "gradient check");
  const Tensor output = function();
  const Tensor weights = Tensor::uniform(output.shape(), 0.5, 1.5, random, output.dtype());
  const auto weighted_output = [&](const Tensor& input, Index element, double value) {
    input.set(element, value);
    const std::vector<double> values = function().to_vector();
    return std::inner_product(values.begin(), values.end(), weights.to_vector().begin(), 0.0);
  };

  const std::vector<Tensor> gradients = tape_gradients(function, inputs, weights);
  GradientCheck result;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    const double scale = std::max(1.0, largest_magnitude(gradients[i]));
    for (Index element = 0; element < inputs[i].size(); ++element) {
      const double value = inputs[i].at(element);
      const double above = weighted_output(inputs[i], element, value + tolerance.step);
      const double below = weighted_output(inputs[i], element, value - tolerance.step);
      inputs[i].set(element, value);
      const double estimate = (above - below) / (2 * tolerance.step);
      const double error = std::abs(gradients[i].at(element) - estimate) / scale;
      if (tolerance.allows_kinks && error > tolerance.error && std::isfinite(error)) {
        const double derivative_jump =
            std::abs(above + below - 2 * weighted_output(inputs[i], element, value)) / tolerance.step;
        if (derivative_jump > std::sqrt(tolerance.step) * scale) {
          ++result.kinks;
          continue;
        }
      }
      if (error > result.worst_error || std::isnan(error)) {
        result = {error <= tolerance.error, error,
                  fmt::format("input {}, element {}: the tape gives {}, finite differences give {}", i,
                              element, gradients[i].at(element), estimate),
                  i, result.kinks};
      }
    }
  }
  return result;
}

}  // namespace horo
