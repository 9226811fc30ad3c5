#include <horo/framework/device/queue.hpp>
#include <horo/framework/tensor/launch.hpp>
#include <horo/framework/tensor/node.hpp>

namespace horo::kernels {

void Launch::open() {
  queue_ = &Queue::get();
  lock_ = std::unique_lock(queue_->mutex);
}

void* Launch::address(const Tensor& x, DType dtype, Buffer::Access access) {
  if (!x.defined()) return nullptr;
  Buffer& buffer = x.checked_buffer(dtype);
  if (on_cpu()) return buffer.on_host(access);
  // A small tensor of the host is mostly a constant that is made for one op.
  const std::size_t bytes = x.size() * size_of(dtype);
  if (access == Buffer::Access::read && x.device() == Device::cpu && bytes <= small_tensor_bytes)
    return const_cast<void*>(queue_->stage(buffer.on_host(access), bytes));
  return buffer.on_device(access);
}

const void* Launch::upload(std::span<const std::byte> bytes, const UploadCache* cache) {
  if (on_cpu()) return bytes.data();
  if (cache == nullptr && bytes.size() <= Queue::largest_staged)
    return queue_->stage(bytes.data(), bytes.size());
  if (cache != nullptr && cache->copies_.contains(bytes.data()))
    return cache->copies_.at(bytes.data())->data();
  void* copy = cache == nullptr
                   ? scratch_bytes(bytes.size())
                   : (cache->copies_[bytes.data()] = std::make_shared<DeviceMemory>(bytes.size()))->data();
  queue_->upload(copy, bytes.data(), bytes.size());
  return copy;
}

void* Launch::mirror(std::span<std::byte> bytes) {
  if (on_cpu()) return bytes.data();
  void* copy = scratch_bytes(bytes.size());
  queue_->upload(copy, bytes.data(), bytes.size());
  return mirrors_.emplace_back(bytes, copy).second;
}

void* Launch::scratch_bytes(std::size_t bytes) {
  Buffer& buffer = *scratch_.emplace_back(std::make_unique<Buffer>(bytes, device_));
  return on_cpu() ? buffer.on_host(Buffer::Access::overwrite) : buffer.on_device(Buffer::Access::overwrite);
}

// Every lane repeats a row's scalar arithmetic, so each should have several elements.
int Launch::lanes_for(Index width) {
  constexpr Index elements_per_lane = 8;
  return static_cast<int>(
      std::bit_ceil<std::uint64_t>(std::min<Index>(divide_up(width, elements_per_lane), warp_lanes)));
}

const CompiledKernel* Launch::find(std::type_index functor) const {
  return find_kernel(queue_->backend().name(), functor);
}

const CompiledKernel& Launch::compiled(std::type_index functor) const { return queue_->kernel(functor); }

void Launch::push(const CompiledKernel& kernel, std::span<const std::byte> functor, Index count, int lanes) {
  if (count > 0)
    queue_->push(KernelCall{&kernel, queue_->stage(functor.data(), functor.size()), count, lanes});
}

void Launch::push(const Gemm& product) { queue_->push(product); }

void Launch::finish() {
  for (const auto& [bytes, copy] : std::exchange(mirrors_, {}))
    queue_->download(bytes.data(), copy, bytes.size());
  check_reports();
}

bool Launch::fits_on_gpu(const Tensor& table) {
  Queue& queue = Queue::get();
  const std::scoped_lock lock(queue.mutex);
  return table.node().buffer->is_current_on_device() ||
         queue.pool().in_use() + 2 * table.size() * size_of(table.dtype()) <= queue.pool().limit();
}

}  // namespace horo::kernels
