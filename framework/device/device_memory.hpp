#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>

namespace horo::kernels {

/// Rounds a size up to one of eight classes per power of two, so that batches of nearly equal size share
/// their memory. It is a multiple of 64.
inline std::size_t size_class(std::size_t bytes) {
  const std::size_t step = std::max<std::size_t>(64, std::bit_floor(bytes) / 8);
  return std::max(step, (bytes + step - 1) / step * step);
}

/// A block from the GPU's pool. It may be given back while queued work still uses it, since any later use
/// comes later in the queue.
class DeviceMemory {
 public:
  explicit DeviceMemory(std::size_t bytes);
  ~DeviceMemory();
  DeviceMemory(const DeviceMemory&) = delete;
  DeviceMemory& operator=(const DeviceMemory&) = delete;

  void* data() const { return data_; }

 private:
  std::size_t capacity_;
  void* data_;
};

}  // namespace horo::kernels
