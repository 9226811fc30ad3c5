#include <utility>

#include <horo/framework/device/memory_pool.hpp>

namespace horo::kernels {

void* MemoryPool::take(std::size_t capacity) {
  if (in_use_ + capacity > limit_) return nullptr;
  std::set<void*>& spare = spare_[capacity];
  void* memory = spare.empty() ? backend_.allocate(capacity) : spare.extract(spare.begin()).value();
  if (memory != nullptr) in_use_ += capacity;
  return memory;
}

void MemoryPool::give_back(void* memory, std::size_t capacity) {
  in_use_ -= capacity;
  spare_[capacity].insert(memory);
}

void MemoryPool::release_spare() {
  for (const auto& [capacity, blocks] : std::exchange(spare_, {})) {
    for (void* memory : blocks) backend_.release(memory);
  }
}

}  // namespace horo::kernels
