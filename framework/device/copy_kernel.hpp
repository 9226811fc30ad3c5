#pragma once

#include <horo/framework/core/device.hpp>
#include <horo/framework/core/index.hpp>

namespace horo::kernels {

/// Blocks of device memory are aligned and padded to these words.
struct CopyWords {
  struct alignas(16) Word {
    std::uint64_t low, high;
  };
  Word* to;
  const Word* from;

  HORO_HOST_DEVICE void operator()(Index i) const { to[i] = from[i]; }
};

}  // namespace horo::kernels
