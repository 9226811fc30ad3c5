#pragma once

#include <cstring>
#include <type_traits>
#include <utility>

#include <horo/framework/core/index.hpp>

// Loops over short rows, on the vector types that GCC and Clang share. The compiler's own loops, and Eigen's,
// handle the remainder one element at a time, and in a row of 10 that is most of the work.

// Code built for different vector widths gets different symbols, so that a plugin may use other flags.
#if defined(__AVX512F__)
#define HORO_SIMD_BYTES 64
#define HORO_SIMD_NAMESPACE simd512
#elif defined(__AVX__)
#define HORO_SIMD_BYTES 32
#define HORO_SIMD_NAMESPACE simd256
#else
#define HORO_SIMD_BYTES 16
#define HORO_SIMD_NAMESPACE simd128
#endif

namespace horo::kernels::inline HORO_SIMD_NAMESPACE {

inline constexpr int simd_bytes = HORO_SIMD_BYTES;
template <class T>
inline constexpr Index lanes_of = simd_bytes / sizeof(T);

template <class T, int Bytes>
struct VectorOf {
  using Type [[gnu::vector_size(Bytes)]] = T;
};

/// As many T as fill `Bytes`.
template <class T, int Bytes = simd_bytes>
using Vector = typename VectorOf<T, Bytes>::Type;

template <class Value, class T>
Value load(const T* from) {
  Value value;
  std::memcpy(&value, from, sizeof value);
  return value;
}

template <class Value, class T>
void store(T* to, const Value& value) {
  std::memcpy(to, &value, sizeof value);
}

/// Covers `count` elements with body.operator()<V>(offset), where V is the widest vector of T that
/// still fits, or T itself.
template <class T, int Bytes = simd_bytes, class Body>
[[gnu::always_inline]] inline void for_each_vector(Index count, const Body& body, Index offset = 0) {
  if constexpr (Bytes >= 16) {
    constexpr Index step = Bytes / sizeof(T);
    for (; offset + step <= count; offset += step) {
      body.template operator()<Vector<T, Bytes>>(offset);
      if constexpr (Bytes < simd_bytes) return for_each_vector<T, Bytes / 2>(count, body, offset + step);
    }
    if (offset < count) for_each_vector<T, Bytes / 2>(count, body, offset);
  } else {
    for (int left = 16 / sizeof(T) - 1; left > 0 && offset < count; --left)
      body.template operator()<T>(offset++);
  }
}

/// The offset of one vector in some arrays. A partial vector is padded with zeros when it is loaded.
template <class T, bool IsWhole>
struct VectorSlot {
  Index offset;
  Index count;

  Vector<T> load(const T* array) const {
    Vector<T> values{};
    std::memcpy(&values, array + offset, IsWhole ? sizeof values : count * sizeof(T));
    return values;
  }
  void store(T* array, const Vector<T>& values) const {
    std::memcpy(array + offset, &values, IsWhole ? sizeof values : count * sizeof(T));
  }
};

/// Covers `count` elements with body(a VectorSlot), for a body that is too large to instantiate
/// for every vector width.
template <class T, class Body>
[[gnu::flatten]] void for_each_whole_vector(Index count, const Body& body) {
  constexpr Index step = lanes_of<T>;
  Index offset = 0;
  for (; offset + step <= count; offset += step) body(VectorSlot<T, true>{offset, step});
  if (offset < count) body(VectorSlot<T, false>{offset, count - offset});
}

/// The sum of the elements of term.operator()<V>(offset), with V as in for_each_vector.
template <class T, int Bytes = simd_bytes, class Term>
[[gnu::always_inline]] inline T sum_over(Index count, const Term& term, Index offset = 0,
                                         Vector<T, Bytes> total = Vector<T, Bytes>()) {
  constexpr Index step = Bytes / sizeof(T);
  for (; offset + step <= count; offset += step) {
    total += term.template operator()<Vector<T, Bytes>>(offset);
    if constexpr (Bytes < simd_bytes) {
      offset += step;
      break;
    }
  }
  if constexpr (Bytes > 16) {
    using Half = Vector<T, Bytes / 2>;
    const auto* halves = reinterpret_cast<const char*>(&total);
    return sum_over<T, Bytes / 2>(count, term, offset, load<Half>(halves) + load<Half>(halves + Bytes / 2));
  } else {
    T sum = total[0] + total[step / 2];
    if constexpr (step == 4) sum += total[1] + total[3];
    for (int left = step - 1; left > 0 && offset < count; --left)
      sum += term.template operator()<T>(offset++);
    return sum;
  }
}

/// The sums of neighbouring elements, first of `a` and then of `b`.
template <class V, std::size_t... Lane>
[[gnu::always_inline]] inline V pair_sums(const V& a, const V& b, std::index_sequence<Lane...> /*lanes*/) {
  return __builtin_shufflevector(a, b, (2 * Lane)...) + __builtin_shufflevector(a, b, (2 * Lane + 1)...);
}

/// A vector whose element i is the sum of the elements of part(i), in a third of the work of summing each.
template <class T, int Count = lanes_of<T>, class Part>
[[gnu::always_inline]] inline Vector<T> totals_of(const Part& part, int first = 0) {
  if constexpr (Count == 1) {
    return part(first);
  } else {
    const Vector<T> low = totals_of<T, Count / 2>(part, first);
    return pair_sums(low, totals_of<T, Count / 2>(part, first + Count / 2),
                     std::make_index_sequence<lanes_of<T>>());
  }
}

}  // namespace horo::kernels::inline HORO_SIMD_NAMESPACE

#include <horo/compat/simd_names.hpp>
