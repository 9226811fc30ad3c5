#pragma once

#include <cstdint>
#include <functional>
#include <set>
#include <string>
#include <string_view>

#include <horo/framework/core/log.hpp>

// HORO_HOST_DEVICE marks a function that kernels call, such as the operator() of a row formula.
// HORO_DEVICE_LAUNCH is defined where a source is compiled for a device, and names its launch layer.
#ifdef __CUDACC__
#define HORO_HOST_DEVICE __host__ __device__
#define HORO_DEVICE_LAUNCH <horo/framework/device/cuda/launch.hpp>
#else
#define HORO_HOST_DEVICE
#endif

namespace horo {

/// Where ops run. A process uses one GPU.
enum class Device : std::uint8_t { cpu, cuda };

constexpr std::string_view name_of(Device device) { return device == Device::cpu ? "cpu" : "cuda"; }

/// The device of this thread's innermost DeviceScope; the CPU if there is none.
Device current_device();

/// While it exists, this thread's ops on floating tensors run on `device`, wherever their inputs were made.
/// An op with an input on the GPU runs there in any scope.
class DeviceScope {
 public:
  explicit DeviceScope(Device device);
  /// `log` is warned, once for each cause, of work that falls back to the CPU.
  DeviceScope(Device device, const Log& log);
  ~DeviceScope();
  DeviceScope(const DeviceScope&) = delete;
  DeviceScope& operator=(const DeviceScope&) = delete;

  /// Gives the innermost log this warning, unless it has had it.
  static void warn_once(const std::string& warning);

 private:
  Device outer_device_;
  DeviceScope* outer_;
  std::function<void(const std::string&)> warn_;
  std::set<std::string> warnings_;
};

}  // namespace horo
