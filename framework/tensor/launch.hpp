#pragma once

#include <map>
#include <mutex>

#include <horo/framework/core/parallel.hpp>
#include <horo/framework/device/backend.hpp>
#include <horo/framework/device/reports.hpp>
#include <horo/framework/tensor/buffer.hpp>
#include <horo/framework/tensor/tensor.hpp>

// Internal: how an op chooses its device, and runs kernels there.
namespace horo::kernels {

class Queue;

/// Up to this size, a tensor is filled on the host and goes up with the kernel that reads it.
inline constexpr std::size_t small_tensor_bytes = std::size_t{16} << 10U;

/// Where an op on these runs. Integers and booleans that are on the host stay there in any scope, since they
/// are mostly indices and masks that the host needs. Undefined tensors are ignored.
template <class... Tensors>
Device device_for(const Tensors&... inputs) {
  const bool is_scoped = current_device() != Device::cpu;
  const auto asks_for_gpu = [&](const Tensor& x) {
    return x.defined() && (x.device() != Device::cpu || (is_scoped && is_floating(x.dtype())));
  };
  return (asks_for_gpu(inputs) || ...) ? Device::cuda : Device::cpu;
}

template <class... Tensors>
bool runs_on_cpu(const Tensors&... inputs) {
  return device_for(inputs...) == Device::cpu;
}

/// Keeps the GPU's copies of an object's constant arrays, so that each goes up once.
class UploadCache {
  friend class Launch;
  mutable std::map<const void*, std::shared_ptr<DeviceMemory>> copies_;
};

/// The kernels of one op. It gives them their pointers, on either device, and runs them.
///
///     Launch on(device_for(x));
///     const Tensor y = on.empty(x.shape(), x.dtype());
///     on.each(x.size(), Negate<float>{on.read<float>(x), on.write<float>(y)});
///
/// On the GPU it holds the queue's lock, so other threads must not wait for tensors meanwhile.
class Launch {
 public:
  explicit Launch(Device device) : device_(device) {
    if (!on_cpu()) open();
  }

  Device device() const { return device_; }
  bool on_cpu() const { return device_ == Device::cpu; }
  Tensor empty(const Shape& shape, DType dtype) const { return Tensor::empty(shape, dtype, device_); }

  /// A tensor that a kernel reads, wholly overwrites, or changes. An undefined one gives null.
  template <class T>
  const T* read(const Tensor& x) {
    return static_cast<const T*>(address(x, dtype_of<T>, Buffer::Access::read));
  }
  template <class T>
  T* write(const Tensor& x) {
    return static_cast<T*>(address(x, dtype_of<T>, Buffer::Access::overwrite));
  }
  template <class T>
  T* update(const Tensor& x) {
    return static_cast<T*>(address(x, dtype_of<T>, Buffer::Access::update));
  }

  /// A contiguous array of the host. The GPU gets a copy, which lasts for this op, or as long as `cache`.
  template <class Array, class T = typename Array::value_type>
  const T* read(const Array& array, const UploadCache* cache = nullptr) {
    return static_cast<const T*>(upload(std::as_bytes(std::span(array.data(), array.size())), cache));
  }
  /// The same for one that kernels change. `finish` copies it back.
  template <class Array, class T = typename std::remove_reference_t<Array>::value_type>
  T* update(Array&& array) {
    return static_cast<T*>(mirror(std::as_writable_bytes(std::span(array.data(), array.size()))));
  }
  /// Uninitialised memory for this op.
  template <class T>
  T* scratch(Index count) {
    return static_cast<T*>(scratch_bytes(count * sizeof(T)));
  }

  /// Calls kernel(item) for `count` items, on either device. An item costs as much as `cost` additions.
  template <class Kernel>
  void each(Index count, const Kernel& kernel, Index cost = 1) {
    if (!on_cpu()) return items(count, kernel, cost);
    parallel_evenly(
        count, rows_per_task(cost),
        [&](Index begin, Index end) {
          const Kernel copy = kernel;  // which the compiler knows that no store changes
          for (Index item = begin; item < end; ++item) copy(item);
        },
        cost < elements_per_task / 16 ? 16 : 1);
  }

  /// The same for short items without loops, which the CPU then takes several at a time.
  template <class Kernel>
  void each_vectorised(Index count, const Kernel& kernel, Index cost = 1) {
    if (!on_cpu()) return items(count, kernel, cost);
    parallel_evenly(count, rows_per_task(cost), [&](Index begin, Index end) {
      const Kernel copy = kernel;
#pragma omp simd
      for (Index item = begin; item < end; ++item) copy(item);
    });
  }

  // The rest is for the GPU alone.

  /// The same. A few long items get a warp each, since threads of one warp that take different paths wait for
  /// each other.
  template <class Kernel>
  void items(Index count, const Kernel& kernel, Index cost = 1) {
    launch(kernel, count, cost >= 4096 && count <= 4096 ? warp_lanes : 1);
  }
  /// Calls kernel(item, team), with a team that suits loops over `width` elements.
  template <class Kernel>
  void teams(Index count, Index width, const Kernel& kernel) {
    launch(kernel, count, lanes_for(width));
  }
  /// The same with whole warps.
  template <class Kernel>
  void warps(Index count, const Kernel& kernel) {
    launch(kernel, count, warp_lanes);
  }
  static constexpr int warp_lanes = 32;
  static int lanes_for(Index width);

  /// Whether a table of the host may be kept on the GPU, and leave room to train.
  static bool fits_on_gpu(const Tensor& table);
  /// Null if the back end has not compiled this functor.
  const CompiledKernel* find(std::type_index functor) const;
  void push(const CompiledKernel& kernel, std::span<const std::byte> functor, Index count, int lanes);
  void push(const Gemm& product);

  /// Copies back the arrays that were given to `update`, and checks the reports.
  void finish();

 private:
  template <class Kernel>
  void launch(const Kernel& kernel, Index count, int lanes) {
    static_assert(std::is_trivially_copyable_v<Kernel>);
    static const CompiledKernel& code = compiled(typeid(Kernel));
    push(code, std::as_bytes(std::span(&kernel, 1)), count, lanes);
  }

  void open();
  const CompiledKernel& compiled(std::type_index functor) const;
  void* address(const Tensor& x, DType dtype, Buffer::Access access);
  const void* upload(std::span<const std::byte> bytes, const UploadCache* cache);
  void* mirror(std::span<std::byte> bytes);
  void* scratch_bytes(std::size_t bytes);

  Device device_;
  Queue* queue_ = nullptr;
  std::unique_lock<std::recursive_mutex> lock_;
  std::vector<std::unique_ptr<Buffer>> scratch_;
  std::vector<std::pair<std::span<std::byte>, void*>> mirrors_;
};

}  // namespace horo::kernels
