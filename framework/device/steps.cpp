#include <list>
#include <optional>
#include <utility>

#include <horo/framework/device/device_memory.hpp>
#include <horo/framework/device/queue.hpp>
#include <horo/framework/device/reports.hpp>
#include <horo/framework/device/steps.hpp>

namespace horo {
namespace kernels {
namespace {

struct OpenReport {
  const void* key;
  std::vector<std::byte> on_host;
  std::optional<DeviceMemory> on_device;
  std::function<void(const void*)> read;

  void* memory() { return on_device ? on_device->data() : on_host.data(); }
};

thread_local std::list<OpenReport> open_reports;
thread_local bool in_step = false;
thread_local bool has_unchecked_steps = false;

// All are read before an error is thrown, so that no count is lost.
std::exception_ptr first_error_of(std::list<OpenReport> reports) {
  std::exception_ptr first_error;
  for (OpenReport& report : reports) {
    if (report.on_device) {
      const std::scoped_lock lock(Queue::get().mutex);
      Queue::get().download(report.on_host.data(), report.memory(), report.on_host.size());
    }
    try {
      report.read(report.on_host.data());
    } catch (const Error&) {
      if (!first_error) first_error = std::current_exception();
    }
  }
  return first_error;
}

}  // namespace

bool is_in_step() { return in_step; }

void* report_memory(Device device, const void* key, std::size_t bytes,
                    std::function<void(const void*)> read) {
  // So that an error of this op is not taken for one of the steps before it.
  if (has_unchecked_steps) check_reports();
  for (OpenReport& report : open_reports) {
    if (report.key == key && report.on_device.has_value() == (device != Device::cpu)) return report.memory();
  }
  std::list<OpenReport> added(1);
  OpenReport& report = added.front();
  report.key = key;
  report.on_host.resize(bytes);
  report.read = std::move(read);
  if (device != Device::cpu) {
    const std::scoped_lock lock(Queue::get().mutex);
    Queue::get().upload(report.on_device.emplace(bytes).data(), report.on_host.data(), bytes);
  }
  open_reports.splice(open_reports.end(), added);
  return report.memory();
}

void check_reports() {
  if (in_step) return;
  const bool follows_steps = std::exchange(has_unchecked_steps, false);
  const std::exception_ptr error = first_error_of(std::exchange(open_reports, {}));
  if (!error) return;
  if (!follows_steps) std::rethrow_exception(error);
  throw StepFailed(
      "a step on the GPU received a value that is not finite or is out of range; outside device_step the "
      "error names it");
}

bool discard_reports() try {
  check_reports();
  return false;
} catch (const StepFailed&) {
  return true;
} catch (const Error&) {
  return false;
}

Refusal* step_failures() {
  return open_report<Refusal>(Device::cuda, &in_step, [](const Refusal& failures) {
    if (failures.count > 0) throw NumericalError("received {}", failures.first_value);
  });
}

}  // namespace kernels

std::string describe(Device device) {
  return device == Device::cpu ? "the CPU" : kernels::Queue::get().backend().description();
}

void device_step(Device device, const std::function<void()>& step) {
  const DeviceScope scope(device);
  if (device == Device::cpu || kernels::in_step) return step();
  kernels::Queue& queue = kernels::Queue::get();
  std::unique_lock lock(queue.mutex);
  queue.begin_step();
  lock.unlock();
  kernels::in_step = kernels::has_unchecked_steps = true;
  const std::unique_ptr<bool, void (*)(bool*)> leave(&kernels::in_step, [](bool* flag) { *flag = false; });
  step();
  lock.lock();
  queue.flush();
}

void synchronize(Device device) {
  if (device == Device::cpu) return;
  kernels::check_reports();
  const std::scoped_lock lock(kernels::Queue::get().mutex);
  kernels::Queue::get().wait();
}

}  // namespace horo
