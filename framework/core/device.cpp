#include <utility>

#include <horo/framework/core/device.hpp>

namespace horo {
namespace {

thread_local Device scoped_device = Device::cpu;
thread_local DeviceScope* innermost_scope = nullptr;

}  // namespace

Device current_device() { return scoped_device; }

DeviceScope::DeviceScope(Device device)
    : outer_device_(std::exchange(scoped_device, device)), outer_(std::exchange(innermost_scope, this)) {}

DeviceScope::DeviceScope(Device device, const Log& log) : DeviceScope(device) { warn_ = log.warn; }

DeviceScope::~DeviceScope() {
  scoped_device = outer_device_;
  innermost_scope = outer_;
}

void DeviceScope::warn_once(const std::string& warning) {
  DeviceScope* scope = innermost_scope;
  while (scope != nullptr && !scope->warn_) scope = scope->outer_;
  if (scope != nullptr && scope->warnings_.insert(warning).second) scope->warn_(warning);
}

}  // namespace horo
