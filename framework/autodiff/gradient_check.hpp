#pragma once

#include <functional>
#include <string>
#include <vector>

#include <horo/framework/tensor/tensor.hpp>

namespace horo {

/// Central differences in float64 are good to about 1e-9 at this step, on functions of ordinary scale.
struct GradientTolerance {
  double step = 1e-6;
  double error = 1e-6;  ///< relative to the largest entry of that input's gradient, or to 1 if that is more
  /// Whether to accept any finite gradient where the one-sided derivatives differ, as at relu(0).
  bool allows_kinks = false;
};

/// What `check_gradient` found.
struct GradientCheck {
  bool passed = true;
  double worst_error = 0;
  std::string message;  ///< where the worst error lies, with both values
  std::size_t worst_input = 0;
  Index kinks = 0;  ///< how many elements `allows_kinks` excused

  explicit operator bool() const { return passed; }
};

/// Compares the tape's gradient of `function` with central differences, for every element of the float64
/// `inputs`. The function reads those tensors itself, and may return any shape:
///
///     check_gradient([&] { return matmul(a, b); }, {a, b})
GradientCheck check_gradient(const std::function<Tensor()>& function, const std::vector<Tensor>& inputs,
                             const GradientTolerance& tolerance = {});

}  // namespace horo
