#include <utility>

#include <horo/framework/device/memory_pool.hpp>

namespace horo::kernels {

void* MemoryPool::take(std::size_t capacity) {
  std::set<void*>& spare = spare_[capacity];
  if (in_use_ + (spare.empty() ? spare_bytes_ : 0) + capacity > limit_) return nullptr;
  if (!spare.empty()) spare_bytes_ -= capacity;
  void* memory = spare.empty() ? backend_.allocate(capacity) : spare.extract(spare.begin()).value();
  if (memory != nullptr) in_use_ += capacity;
  return memory;
}

void MemoryPool::give_back(void* memory, std::size_t capacity) {
  in_use_ -= capacity;
  spare_bytes_ += capacity;
  spare_[capacity].insert(memory);
}

void MemoryPool::release_spare() {
  spare_bytes_ = 0;
  for (const auto& [capacity, blocks] : std::exchange(spare_, {})) {
    for (void* memory : blocks) backend_.release(memory);
  }
}

}  // namespace horo::kernels
