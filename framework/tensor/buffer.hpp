#pragma once

#include <cstddef>

namespace horo {

/// Aligned, uninitialised memory. A released buffer goes to a cache and serves the next request of its size,
/// so a steady training step takes no tensor memory from the system.
class Buffer {
 public:
  static constexpr std::size_t alignment = 64;

  explicit Buffer(std::size_t bytes);
  ~Buffer();
  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;

  void* data() const { return data_; }

  /// The bytes of all buffers that exist.
  static std::size_t bytes_in_use();
  /// How many buffers have been taken from the system, not from the cache.
  static std::size_t system_allocations();

 private:
  std::size_t capacity_;
  void* data_;
};

}  // namespace horo
