#pragma once

#include <atomic>
#include <bit>

#include <horo/framework/core/device.hpp>
#include <horo/framework/core/index.hpp>

// For kernels. None depends on the order of the threads, as an atomic sum of floats would.
namespace horo::kernels {

/// Returns the count before.
HORO_HOST_DEVICE inline Index atomic_add(Index& count, Index more) {
#ifdef __CUDA_ARCH__
  return static_cast<Index>(
      atomicAdd(reinterpret_cast<unsigned long long*>(&count), static_cast<unsigned long long>(more)));
#else
  return std::atomic_ref(count).fetch_add(more);
#endif
}

/// For numbers without a sign, whose bits sort as their values do, with NaN last.
HORO_HOST_DEVICE inline void atomic_max(double& largest, double value) {
#ifdef __CUDA_ARCH__
  auto* bits = reinterpret_cast<long long*>(&largest);
  if (__double_as_longlong(value) > *static_cast<volatile long long*>(bits))
    atomicMax(bits, __double_as_longlong(value));
#else
  const std::atomic_ref shared(largest);
  double seen = shared.load();
  while (std::bit_cast<Index>(value) > std::bit_cast<Index>(seen) &&
         !shared.compare_exchange_weak(seen, value)) {
  }
#endif
}

/// A kernel's report of values that the host should refuse.
struct Refusal {
  Index count;
  double first_value;

  HORO_HOST_DEVICE void add(double value) {
    if (atomic_add(count, 1) == 0) first_value = value;
  }
};

}  // namespace horo::kernels
