#pragma once

#include <algorithm>

#include <horo/framework/core/error.hpp>
#include <horo/framework/device/backend.hpp>
#include <horo/framework/device/team.hpp>

// The launch layer for CUDA: the only __global__ functions. Only nvcc compiles this header.
namespace horo::kernels::launch_layer {

inline constexpr std::string_view name = "cuda";
inline constexpr int block_threads = 128;

struct Warp {
  /// The lanes of one team, so that the teams of a warp may take different paths.
  unsigned members;

  template <class T>
  HORO_HOST_DEVICE T exchange(T value, [[maybe_unused]] int distance) const {
#ifdef __CUDA_ARCH__
    value = __shfl_xor_sync(members, value, distance);
#endif
    return value;
  }
  HORO_HOST_DEVICE void barrier() const {
#ifdef __CUDA_ARCH__
    __syncwarp(members);
#endif
  }
};

template <class Kernel>
__global__ void __launch_bounds__(block_threads)
    run(const Kernel* __restrict__ kernel, Index count, int lane_bits) {
  const int lanes = 1 << lane_bits;
  const int lane = static_cast<int>(threadIdx.x) & (lanes - 1);
  const Index first = (Index{blockIdx.x} * block_threads + threadIdx.x) >> lane_bits;
  const Index step = (Index{gridDim.x} * block_threads) >> lane_bits;
  if constexpr (TeamKernel<Kernel>) {
    const Team<Warp> team{lane, lanes, {(~0U >> (32 - lanes)) << (threadIdx.x % 32 - lane)}};
    for (Index item = first; item < count; item += step) (*kernel)(item, team);
  } else if (lane == 0) {
    for (Index item = first; item < count; item += step) (*kernel)(item);
  }
}

inline void check(cudaError_t status, std::string_view action) {
  if (status != cudaSuccess) throw Error("CUDA failed to {}: {}", action, cudaGetErrorString(status));
}

template <class Kernel>
void launch(const KernelCall& call, void* stream) {
  constexpr Index most_blocks = 1 << 16;
  const Index blocks = std::min(divide_up(call.count * call.lanes, block_threads), most_blocks);
  run<<<static_cast<unsigned>(blocks), block_threads, 0, static_cast<cudaStream_t>(stream)>>>(
      static_cast<const Kernel*>(call.functor), call.count, __builtin_ctz(call.lanes));
  check(cudaGetLastError(), "launch a kernel");
}

}  // namespace horo::kernels::launch_layer
