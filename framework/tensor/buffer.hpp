#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>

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

  /// Counts the changes of the contents, so that the tape can tell that a saved value is no longer there.
  std::uint64_t version() const { return version_.load(std::memory_order_relaxed); }
  void mark_changed() { version_.store(version() + 1, std::memory_order_relaxed); }

  /// The bytes of all buffers that exist.
  static std::size_t bytes_in_use();
  /// How many buffers have been taken from the system, not from the cache.
  static std::size_t system_allocations();

 private:
  std::size_t capacity_;
  void* data_;
  std::atomic<std::uint64_t> version_ = 0;
};

}  // namespace horo
