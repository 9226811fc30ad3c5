#pragma once

#include <horo/framework/core/device.hpp>
#include <horo/framework/core/error.hpp>

namespace horo {

/// The device's own name, such as "NVIDIA H100". It opens the GPU, and so throws if there is none to use.
std::string describe(Device device);

/// Runs one training step on `device`. On the GPU, its ops do not wait to check their values, and steps of
/// one shape are replayed as a CUDA graph. The checks are made by the next `synchronize`, or by the next op
/// outside a step that has checks of its own.
void device_step(Device device, const std::function<void()>& step);

/// Waits for the device, and throws StepFailed if a check of a step has failed.
void synchronize(Device device);

/// The same steps outside `device_step` give the error with its op and its values.
class StepFailed : public NumericalError {
 public:
  using NumericalError::NumericalError;
};

}  // namespace horo
