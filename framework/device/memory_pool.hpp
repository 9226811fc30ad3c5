#pragma once

#include <map>
#include <set>

#include <horo/framework/device/backend.hpp>

namespace horo::kernels {

/// Device memory that is kept for reuse, since allocating it waits for the device.
class MemoryPool {
 public:
  explicit MemoryPool(Backend& backend) : backend_(backend), limit_(backend.free_memory() / 16 * 15) {}

  /// Null if there is too little memory beside the spare blocks. Sizes come from `size_class`.
  void* take(std::size_t capacity);
  void give_back(void* memory, std::size_t capacity);
  /// Returns the spare blocks to the device. No queued work may use them.
  void release_spare();

  std::size_t in_use() const { return in_use_; }
  /// The most that it holds: at first, what the device had free, less some room for CUDA's graphs and code.
  std::size_t limit() const { return limit_; }
  void set_limit(std::size_t bytes) { limit_ = bytes; }

 private:
  Backend& backend_;
  // The lowest address is taken first, so that steps of one shape get the same ones and match a graph.
  std::map<std::size_t, std::set<void*>> spare_;
  std::size_t in_use_ = 0;
  std::size_t spare_bytes_ = 0;
  std::size_t limit_;
};

}  // namespace horo::kernels
