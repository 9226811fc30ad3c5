#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>

#include <horo/framework/core/device.hpp>
#include <horo/framework/device/device_memory.hpp>

namespace horo {

/// Aligned, uninitialised memory. A released buffer goes to a cache and serves the next request of its size,
/// so a steady training step takes no tensor memory from the system.
///
/// It may have a copy on the host, on the GPU or on both. Asking for one brings it up to date, and writing to
/// one outdates the other. So host code works on any tensor, and constant data goes up once.
class Buffer {
 public:
  static constexpr std::size_t alignment = 64;
  enum class Access : std::uint8_t { read, update, overwrite };

  explicit Buffer(std::size_t bytes, Device device = Device::cpu);
  /// Memory that `owner` keeps alive. It need not be aligned.
  Buffer(void* data, std::size_t bytes, std::shared_ptr<const void> owner);
  ~Buffer();
  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;

  void* on_host(Access access) {
    const Copies current = current_.load(std::memory_order_acquire);
    if (current != Copies::host && (current == Copies::device || access != Access::read)) [[unlikely]]
      bring_to_host(access);
    return data_;
  }
  void* on_device(Access access);
  bool is_current_on_device() const { return current_ != Copies::host; }

  /// The GPU, once a kernel has written it or it has been moved there.
  Device device() const { return device_.load(std::memory_order_relaxed); }
  /// Moving to the CPU frees the GPU's copy.
  void move_to(Device device);

  /// Counts the changes of the contents, so that the tape can tell that a saved value is no longer there.
  std::uint64_t version() const { return version_.load(std::memory_order_relaxed); }
  void mark_changed() {
    version_.store(version() + 1, std::memory_order_relaxed);
    // The host may have written through a pointer that it took before the upload.
    if (current_.load(std::memory_order_relaxed) == Copies::both) current_ = Copies::host;
  }

  /// The host's bytes of all buffers that exist.
  static std::size_t bytes_in_use();
  /// How many buffers have been taken from the system, not from the cache.
  static std::size_t system_allocations();

 private:
  enum class Copies : std::uint8_t { host, both, device };

  void take_host_memory();
  void bring_to_host(Access access);

  std::size_t bytes_;
  void* data_ = nullptr;
  std::shared_ptr<const void> owner_;
  std::optional<kernels::DeviceMemory> device_memory_;
  std::atomic<std::uint64_t> version_ = 0;
  /// Which copies are up to date.
  std::atomic<Copies> current_;
  std::atomic<Device> device_;
};

}  // namespace horo
