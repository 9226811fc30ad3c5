#pragma once

#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

#include <horo/compat/names.hpp>

namespace horo {

/// Sizes and positions. Signed, so that differences are safe.
using Index = std::int64_t;

constexpr Index divide_up(Index count, Index step) { return (count + step - 1) / step; }
constexpr Index round_up(Index count, Index step) { return divide_up(count, step) * step; }

/// 0, 1, ..., count - 1.
inline std::vector<Index> indices(Index count) {
  std::vector<Index> result(count);
  std::iota(result.begin(), result.end(), Index{0});
  return result;
}

/// The values at these positions.
template <class T>
std::vector<T> picked(const std::vector<T>& values, std::span<const Index> positions) {
  std::vector<T> result;
  result.reserve(positions.size());
  for (const Index position : positions) result.push_back(values[position]);
  return result;
}

}  // namespace horo
