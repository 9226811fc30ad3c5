#pragma once

#include <horo/framework/core/random.hpp>
#include <horo/framework/tensor/tensor.hpp>

namespace horo {

/// Internal: unit vectors that lie far from each other, as float64 [count, dim]. Beyond two dimensions it
/// takes time in count².
Tensor spread_directions(Index count, Index dim, Random& random);

}  // namespace horo
