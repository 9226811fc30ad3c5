#pragma once

#include <horo/framework/autodiff/dual.hpp>

namespace horo {

/// Throws that a row formula called `chain` without a second derivative.
[[noreturn]] void refuse_first_order_chain();

inline namespace HORO_SIMD_NAMESPACE {

/// A dual number whose parts are dual numbers: lanes with their derivatives in two directions, u and v, and
/// the second derivative in both. It specialises Dual, so that formulas with functions for any Dual<N> still
/// compile. If those set derivatives by hand, the op refuses second derivatives.
using NestedDual = Dual<0>;

template <>
struct Dual<0> : released::DualMembers<Dual<0>> {
  Lanes value = 0.0, by_u = 0.0, by_v = 0.0, by_uv = 0.0;
  std::array<Lanes, 0> slopes{};
  unsigned depends_on = 0;

  HORO_HOST_DEVICE bool has_derivative(int i) const { return (depends_on >> i & 1U) != 0; }
  HORO_HOST_DEVICE const Lanes& derivative(int /*i*/) const { return by_u; }

  Dual() = default;
  HORO_HOST_DEVICE Dual(double constant) : Dual(constant, 0.0, 0.0, 0.0) {}
  HORO_HOST_DEVICE Dual(const Lanes& at, const Lanes& u, const Lanes& v, const Lanes& uv)
      : value(at), by_u(u), by_v(v), by_uv(uv) {}

  HORO_HOST_DEVICE friend const Lanes& value_of(const Dual& x) { return x.value; }
  HORO_HOST_DEVICE friend Dual chain(const Dual& x, const Lanes& result, const Lanes& first,
                                     const Lanes& second) {
    return {result, times(first, x.by_u), times(first, x.by_v),
            times(first, x.by_uv) + times(second, x.by_u * x.by_v)};
  }
  HORO_HOST_DEVICE friend Dual chain(const Dual& /*x*/, const Lanes& /*result*/, const Lanes& /*first*/) {
#ifdef __CUDA_ARCH__
    __builtin_unreachable();  // second derivatives run on the host
#else
    refuse_first_order_chain();
#endif
  }

  HORO_HOST_DEVICE friend Dual operator+(const Dual& a, const Dual& b) {
    return {a.value + b.value, a.by_u + b.by_u, a.by_v + b.by_v, a.by_uv + b.by_uv};
  }
  HORO_HOST_DEVICE friend Dual operator*(const Dual& a, const Dual& b) {
    return {a.value * b.value, a.by_u * b.value + a.value * b.by_u, a.by_v * b.value + a.value * b.by_v,
            a.by_uv * b.value + a.by_u * b.by_v + a.by_v * b.by_u + a.value * b.by_uv};
  }
  HORO_HOST_DEVICE friend Dual operator-(const Dual& a) { return {-a.value, -a.by_u, -a.by_v, -a.by_uv}; }
  HORO_HOST_DEVICE friend Dual operator-(const Dual& a, const Dual& b) { return a + -b; }
  HORO_HOST_DEVICE friend Dual operator/(const Dual& a, const Dual& b) {
    const Lanes inverse = 1.0 / b.value;
    return a * chain(b, inverse, -inverse * inverse, 2.0 * inverse * inverse * inverse);
  }

  HORO_HOST_DEVICE friend LaneMask operator<(const Dual& a, const Dual& b) { return a.value < b.value; }
  HORO_HOST_DEVICE friend LaneMask operator>(const Dual& a, const Dual& b) { return a.value > b.value; }
  HORO_HOST_DEVICE friend LaneMask operator<=(const Dual& a, const Dual& b) { return a.value <= b.value; }

  HORO_HOST_DEVICE friend Dual select(const LaneMask& mask, const Dual& a, const Dual& b) {
    return {select(mask, a.value, b.value), select(mask, a.by_u, b.by_u), select(mask, a.by_v, b.by_v),
            select(mask, a.by_uv, b.by_uv)};
  }

  /// Both derivatives at zero are taken as zero.
  HORO_HOST_DEVICE friend Dual sqrt(const Dual& x) {
    const Lanes root = sqrt(x.value);
    const Lanes first = select(root <= 0.0, 0.0, 0.5 / root);
    return chain(x, root, first, -2.0 * first * first * first);
  }
  HORO_HOST_DEVICE friend Dual exp(const Dual& x) {
    const Lanes power = exp(x.value);
    return chain(x, power, power, power);
  }
  HORO_HOST_DEVICE friend Dual log(const Dual& x) {
    return chain(x, log(x.value), 1.0 / x.value, -1.0 / (x.value * x.value));
  }

 private:
  // A direction in which x does not move stays zero, even where the factor is infinite.
  HORO_HOST_DEVICE static Lanes times(const Lanes& factor, const Lanes& change) {
    return select({change.lanes == 0}, 0.0, factor * change);
  }
};

}  // namespace HORO_SIMD_NAMESPACE
}  // namespace horo
