#pragma once

#include <functional>

#include <horo/framework/core/device.hpp>
#include <horo/framework/device/atomics.hpp>

// Internal: how kernels tell the host of counts and bad values. Reading a report waits for the device, so
// inside a `device_step` that is put off until `synchronize`.
namespace horo::kernels {

/// Whether this thread is inside a `device_step` on the GPU.
bool is_in_step();

void* report_memory(Device device, const void* key, std::size_t bytes, std::function<void(const void*)> read);

/// A zeroed Report for kernels on `device` to fill. `read` gets it at `check_reports`, and may throw. Until
/// then, calls with one key share one report.
template <class Report, class Read>
Report* open_report(Device device, const void* key, const Read& read) {
  return static_cast<Report*>(report_memory(device, key, sizeof(Report), [read](const void* report) {
    read(*static_cast<const Report*>(report));
  }));
}

/// Reads this thread's reports, unless it is inside a step.
void check_reports();
/// The same after work that was given up. It throws nothing, and returns whether a check had failed.
bool discard_reports();

/// Inside a step: a report for values that a step-by-step run would have refused, or treated differently.
Refusal* step_failures();

}  // namespace horo::kernels
