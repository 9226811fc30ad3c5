#include <algorithm>
#include <array>
#include <bit>
#include <mutex>
#include <new>
#include <vector>

#include <horo/framework/core/memory.hpp>
#include <horo/framework/device/queue.hpp>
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

  // The four leading bits tell the capacities of `size_class` apart.
  std::vector<void*>& spare_of(std::size_t capacity) {
    const std::size_t width = std::bit_width(capacity);
    return by_size_class[8 * width + (capacity >> (width - 4)) % 8];
  }
};

BufferCache& buffer_cache() {
  static auto* cache = new BufferCache;  // Never destroyed: a static tensor may outlive any static cache.
  return *cache;
}

void* take_buffer(std::size_t capacity) {
  BufferCache& cache = buffer_cache();
  const std::scoped_lock lock(cache.mutex);
  std::vector<void*>& spare = cache.spare_of(capacity);
  void* data = nullptr;
  if (spare.empty()) {
    ++cache.system_allocations;
    data = ::operator new(capacity, std::align_val_t{Buffer::alignment});
    prefer_huge_pages(data, capacity);
  } else {
    data = spare.back();
    spare.pop_back();
    cache.cached_bytes -= capacity;
  }
  cache.bytes_in_use += capacity;
  return data;
}

}  // namespace

Buffer::Buffer(std::size_t bytes, Device device)
    : bytes_(bytes), current_(device == Device::cpu ? Copies::host : Copies::device), device_(device) {
  if (device == Device::cpu) {
    take_host_memory();
  } else {
    device_memory_.emplace(bytes);
  }
}

Buffer::Buffer(void* data, std::size_t bytes, std::shared_ptr<const void> owner)
    : bytes_(bytes), data_(data), owner_(std::move(owner)), current_(Copies::host), device_(Device::cpu) {}

void Buffer::take_host_memory() {
  data_ = take_buffer(kernels::size_class(bytes_));
  ASAN_POISON_MEMORY_REGION(data_, kernels::size_class(bytes_));
  ASAN_UNPOISON_MEMORY_REGION(data_, bytes_);
}

void Buffer::bring_to_host(Access access) {
  kernels::Queue& queue = kernels::Queue::get();
  const std::scoped_lock lock(queue.mutex);
  if (data_ == nullptr) take_host_memory();
  if (current_ == Copies::device && access != Access::overwrite) {
    queue.download(data_, device_memory_->data(), bytes_);
    current_ = Copies::both;
  }
  if (access != Access::read) current_ = Copies::host;
}

void* Buffer::on_device(Access access) {
  kernels::Queue& queue = kernels::Queue::get();
  const std::scoped_lock lock(queue.mutex);
  if (!device_memory_) device_memory_.emplace(bytes_);
  if (current_ == Copies::host && access != Access::overwrite) {
    queue.upload(device_memory_->data(), data_, bytes_);
    current_ = Copies::both;
  }
  if (access != Access::read) {
    current_ = Copies::device;
    device_ = Device::cuda;
  }
  return device_memory_->data();
}

void Buffer::move_to(Device device) {
  device == Device::cpu ? on_host(Access::update) : on_device(Access::read);
  if (device == Device::cpu) device_memory_.reset();
  device_ = device;
}

Buffer::~Buffer() {
  if (data_ == nullptr || owner_) return;
  const std::size_t capacity = kernels::size_class(bytes_);
  BufferCache& cache = buffer_cache();
  const std::scoped_lock lock(cache.mutex);
  cache.bytes_in_use -= capacity;
  if (capacity > largest_cached_buffer || cache.cached_bytes + capacity > most_cached_bytes) {
    ::operator delete(data_, std::align_val_t{alignment});
    return;
  }
  ASAN_POISON_MEMORY_REGION(data_, capacity);
  cache.spare_of(capacity).push_back(data_);
  cache.cached_bytes += capacity;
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
