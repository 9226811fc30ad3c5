#pragma once

#include <array>
#include <cmath>
#include <type_traits>

#include <horo/framework/core/device.hpp>
#include <horo/framework/core/index.hpp>

#ifdef __CUDA_ARCH__
#define HORO_UNROLL_LOADS _Pragma("unroll 4")
#else
#define HORO_UNROLL_LOADS
#endif

namespace horo::kernels {

/// Whether a kernel takes a team.
template <class Kernel>
concept TeamKernel = !std::is_invocable_v<const Kernel&, Index>;

/// The threads, or lanes, that work on one item: a power of two of them, within one warp. Every lane runs the
/// whole kernel, so stores belong in `for_each` or `once`, and all lanes must reach each of these calls.
/// `Warp` gives the lane at a distance's value, and a barrier.
template <class Warp>
struct Team {
  int lane;
  int lanes;
  Warp warp;

  /// Shares body(0) ... body(count - 1) among the lanes. Afterwards every lane sees what they stored.
  template <class Body>
  HORO_HOST_DEVICE void for_each(Index count, const Body& body) const {
    warp.barrier();
    HORO_UNROLL_LOADS
    for (Index i = lane; i < count; i += lanes) body(i);
    warp.barrier();
  }

  template <class Body>
  HORO_HOST_DEVICE void once(const Body& body) const {
    for_each(1, [&](Index) { body(); });
  }

  /// Joins the lanes' values in a fixed order. `join` is commutative, so every lane gets the same bits.
  template <class T, class Join>
  HORO_HOST_DEVICE T joined(T value, const Join& join) const {
    for (int distance = lanes / 2; distance > 0; distance /= 2)
      value = join(value, warp.exchange(value, distance));
    return value;
  }

  /// Several sums in one pass: add(i, totals) adds the terms of element i.
  template <class T, std::size_t Sums, class Add>
  HORO_HOST_DEVICE std::array<T, Sums> sums(Index count, const Add& add) const {
    std::array<T, Sums> totals{};
    HORO_UNROLL_LOADS
    for (Index i = lane; i < count; i += lanes) add(i, totals);
    for (T& total : totals) total = joined(total, [](T a, T b) { return a + b; });
    return totals;
  }

  template <class Term>
  HORO_HOST_DEVICE auto sum(Index count, const Term& term) const {
    using T = decltype(term(count));
    return sums<T, 1>(count, [&](Index i, std::array<T, 1>& total) { total[0] += term(i); })[0];
  }

  /// For a count above 0. It skips NaN, which the sum that follows then shows.
  template <class Term>
  HORO_HOST_DEVICE auto largest(Index count, const Term& term) const {
    using T = decltype(term(count));
    const auto larger = [](T a, T b) { return std::fmax(a, b); };
    T found = term(0);
    for (Index i = lane; i < count; i += lanes) found = larger(found, term(i));
    return joined(found, larger);
  }
};

}  // namespace horo::kernels
