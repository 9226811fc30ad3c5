#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include <horo/framework/kernels/eigen.hpp>
#include <horo/framework/kernels/simd.hpp>
#include <horo/framework/kernels/vector_math.hpp>

namespace horo::kernels {
namespace {

// Eigen's SIMD exp and log saturate near the ends of the range, where the C library's are exact.
template <class T>
bool all_within(const T* in, Index count, T low, T high) {
  int outside = 0;
  for (Index i = 0; i < count; ++i) outside |= static_cast<int>(in[i] < low) | static_cast<int>(in[i] > high);
  return outside == 0;
}

// Left to itself, Eigen takes scalar steps up to an aligned address, and those round differently. In whole
// vectors, the bits do not depend on where an array happens to lie.
template <class T, class Function>
void in_whole_vectors(const T* in, T* out, Index count, const Function& function) {
  constexpr Index lanes = simd_bytes / sizeof(T);
  using Block = Eigen::Array<T, lanes, 1>;
  Index done = 0;
  for (; done + lanes <= count; done += lanes) {
    const Block result = function(Eigen::Map<const Block>(in + done));
    std::copy_n(result.data(), lanes, out + done);
  }
  if (done == count) return;
  Block rest = Block::Ones();
  std::copy(in + done, in + count, rest.data());
  rest = function(rest);
  std::copy_n(rest.data(), count - done, out + done);
}

}  // namespace

template <class T>
void exp(const T* in, T* out, Index count) {
  constexpr T largest_exponent = sizeof(T) == 4 ? 87 : 708;
  if (all_within(in, count, -largest_exponent, largest_exponent)) {
    in_whole_vectors(in, out, count, [](const auto& block) { return block.exp(); });
  } else {
    std::transform(in, in + count, out, [](T x) { return std::exp(x); });
  }
}

template <class T>
void log(const T* in, T* out, Index count) {
  if (all_within(in, count, std::numeric_limits<T>::min(), std::numeric_limits<T>::max())) {
    in_whole_vectors(in, out, count, [](const auto& block) { return block.log(); });
  } else {
    std::transform(in, in + count, out, [](T x) { return std::log(x); });
  }
}

// Eigen's own is not vectorised for doubles. This is ln(1 + x), less the error of rounding that sum.
template <class T>
void log1p(const T* in, T* out, Index count) {
  constexpr Index block = 256;
  std::array<T, block> logs;
  for (Index first = 0; first < count; first += block) {
    const Index size = std::min(block, count - first);
    for (Index i = 0; i < size; ++i) logs[i] = 1 + in[first + i];
    log(logs.data(), logs.data(), size);
    for (Index i = 0; i < size; ++i) {
      const T x = in[first + i];
      const T sum = 1 + x;
      out[first + i] = logs[i] - (std::abs(x) < 1 ? ((sum - 1) - x) / sum : 0);
    }
  }
}

template <class T>
T sum(const T* in, Index count) {
  // An expression has no address, so Eigen does not start its sum at an aligned one.
  return (as_array(in, count) + T{0}).sum();
}

template <class T>
T dot(const T* a, const T* b, Index count) {
  return (as_array(a, count) * as_array(b, count)).sum();
}

template void exp(const float*, float*, Index);
template void exp(const double*, double*, Index);
template void log(const float*, float*, Index);
template void log(const double*, double*, Index);
template void log1p(const float*, float*, Index);
template void log1p(const double*, double*, Index);
template float sum(const float*, Index);
template double sum(const double*, Index);
template float dot(const float*, const float*, Index);
template double dot(const double*, const double*, Index);

}  // namespace horo::kernels
