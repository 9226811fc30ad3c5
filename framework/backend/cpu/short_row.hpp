#pragma once

#include <bit>
#include <cstdint>

#include <horo/framework/backend/cpu/simd.hpp>
#ifdef __AVX512F__
#include <immintrin.h>
#endif

namespace horo::kernels::inline HORO_SIMD_NAMESPACE {

/// Loads and stores a row that is shorter than a vector, in one masked instruction. A product's factors have
/// such rows. Without AVX-512, no row fits.
template <class T>
class ShortRow {
 public:
  explicit ShortRow(Index width) : mask_(static_cast<std::uint16_t>((1U << width) - 1)) {}

#ifdef __AVX512F__
  static bool fits(Index width) { return width < lanes_of<T>; }

  /// The other lanes are zero.
  Vector<T> load(const T* from) const {
    if constexpr (sizeof(T) == 4) {
      return _mm512_maskz_loadu_ps(mask_, from);
    } else {
      return _mm512_maskz_loadu_pd(static_cast<__mmask8>(mask_), from);
    }
  }

  void store(T* to, const Vector<T>& values) const {
    if constexpr (sizeof(T) == 4) {
      _mm512_mask_storeu_ps(to, mask_, values);
    } else {
      _mm512_mask_storeu_pd(to, static_cast<__mmask8>(mask_), values);
    }
  }
#else
  static constexpr bool fits(Index /*width*/) { return false; }
  Vector<T> load(const T* from) const { return VectorSlot<T, false>{0, std::popcount(mask_)}.load(from); }
  void store(T* to, const Vector<T>& values) const {
    VectorSlot<T, false>{0, std::popcount(mask_)}.store(to, values);
  }
#endif

 private:
  std::uint16_t mask_;
};

}  // namespace horo::kernels::inline HORO_SIMD_NAMESPACE
