#include <algorithm>
#include <array>
#include <bit>
#include <mutex>
#include <new>
#include <vector>

#include <horo/framework/tensor/buffer.hpp>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(address, size) static_cast<void>(0)
#define ASAN_UNPOISON_MEMORY_REGION(address, size) static_cast<void>(0)
#endif

namespace horo {
namespace {

// Larger buffers are data sets, which are not made again at every step.
constexpr std::size_t largest_cached_buffer = std::size_t{32} << 20U;
constexpr std::size_t most_cached_bytes = std::size_t{256} << 20U;

struct BufferCache {
  std::mutex mutex;
  std::array<std::vector<void*>, std::size_t{8} * 65> by_size_class;
  std::size_t cached_bytes = 0;
  std::size_t bytes_in_use = 0;
  std::size_t system_allocations = 0;

  // The four leading bits tell the capacities of `capacity_for` apart.
  std::vector<void*>& spare_of(std::size_t capacity) {
    const std::size_t width = std::bit_width(capacity);
    return by_size_class[8 * width + (capacity >> (width - 4)) % 8];
  }
};

BufferCache& buffer_cache() {
  static auto* cache = new BufferCache;  // Never destroyed: a static tensor may outlive any static cache.
  return *cache;
}

// Eight size classes per power of two, so that batches of nearly equal size share buffers.
std::size_t capacity_for(std::size_t bytes) {
  const std::size_t step = std::max(Buffer::alignment, std::bit_floor(bytes) / 8);
  return std::max(step, (bytes + step - 1) / step * step);
}

void* take_buffer(std::size_t capacity) {
  BufferCache& cache = buffer_cache();
  const std::scoped_lock lock(cache.mutex);
  std::vector<void*>& spare = cache.spare_of(capacity);
  void* data = nullptr;
  if (spare.empty()) {
    ++cache.system_allocations;
    data = ::operator new(capacity, std::align_val_t{Buffer::alignment});
  } else {
    data = spare.back();
    spare.pop_back();
    cache.cached_bytes -= capacity;
  }
  cache.bytes_in_use += capacity;
  return data;
}

}  // namespace

Buffer::Buffer(std::size_t bytes) : capacity_(capacity_for(bytes)), data_(take_buffer(capacity_)) {
  ASAN_POISON_MEMORY_REGION(data_, capacity_);
  ASAN_UNPOISON_MEMORY_REGION(data_, bytes);
}

Buffer::~Buffer() {
  BufferCache& cache = buffer_cache();
  const std::scoped_lock lock(cache.mutex);
  cache.bytes_in_use -= capacity_;
  if (capacity_ > largest_cached_buffer || cache.cached_bytes + capacity_ > most_cached_bytes) {
    ::operator delete(data_, std::align_val_t{alignment});
    return;
  }
  ASAN_POISON_MEMORY_REGION(data_, capacity_);
  cache.spare_of(capacity_).push_back(data_);
  cache.cached_bytes += capacity_;
}

std::size_t Buffer::bytes_in_use() {
  BufferCache& cache = buffer_cache();
  const std::scoped_lock lock(cache.mutex);
  return cache.bytes_in_use;
}

std::size_t Buffer::system_allocations() {
  BufferCache& cache = buffer_cache();
  const std::scoped_lock lock(cache.mutex);
  return cache.system_allocations;
}

}  // namespace horo
