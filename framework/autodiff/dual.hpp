#pragma once

#include <horo/framework/autodiff/lanes.hpp>

namespace horo::inline HORO_SIMD_NAMESPACE {

/// Lanes with their derivatives with respect to N variables. A formula that is written once as a template
/// gives values on Lanes, and values and derivatives on these.
template <int N>
struct Dual : released::DualMembers<Dual<N>> {
  Lanes value;
  /// The derivatives, read through `derivative`. The member keeps its released name.
  std::array<Lanes, N> slopes;
  /// One bit for each variable that the value depends on. The compiler may not drop a multiplication by 0.0,
  /// but it does constant-fold these bits, and so skips most of the derivatives.
  unsigned depends_on = 0;

  Dual() = default;
  HORO_HOST_DEVICE Dual(double constant) : value(constant) {
    for (int i = 0; i < N; ++i) slopes[i] = 0.0;
  }

  HORO_HOST_DEVICE static Dual variable(const Lanes& value, int index) {
    return with(value, 1U << index, [](int) { return Lanes(1.0); });
  }

  HORO_HOST_DEVICE bool has_derivative(int i) const { return (depends_on >> i & 1U) != 0; }
  HORO_HOST_DEVICE const Lanes& derivative(int i) const { return slopes[i]; }

  HORO_HOST_DEVICE friend const Lanes& value_of(const Dual& x) { return x.value; }
  HORO_HOST_DEVICE friend Dual chain(const Dual& x, const Lanes& result, const Lanes& by_x) {
    return with(result, x.depends_on, [&](int i) { return by_x * x.derivative(i); });
  }

  HORO_HOST_DEVICE friend Dual chain(const Dual& x, const Lanes& result, const Lanes& by_x,
                                     const Lanes& /*second*/) {
    return chain(x, result, by_x);
  }

  HORO_HOST_DEVICE friend Dual operator+(const Dual& a, const Dual& b) {
    return mixed(a.value + b.value, a, 1.0, b, 1.0);
  }
  HORO_HOST_DEVICE friend Dual operator-(const Dual& a, const Dual& b) {
    return mixed(a.value - b.value, a, 1.0, b, -1.0);
  }
  HORO_HOST_DEVICE friend Dual operator*(const Dual& a, const Dual& b) {
    return mixed(a.value * b.value, a, b.value, b, a.value);
  }
  HORO_HOST_DEVICE friend Dual operator/(const Dual& a, const Dual& b) {
    const Lanes inverse = 1.0 / b.value;
    const Lanes quotient = a.value * inverse;
    return chain(mixed(quotient, a, 1.0, b, -quotient), quotient, inverse);
  }

  HORO_HOST_DEVICE friend Dual operator-(const Dual& a) { return a * -1.0; }
  HORO_HOST_DEVICE friend Dual operator+(const Dual& a, double b) { return chain(a, a.value + b, 1.0); }
  HORO_HOST_DEVICE friend Dual operator+(double a, const Dual& b) { return b + a; }
  HORO_HOST_DEVICE friend Dual operator-(const Dual& a, double b) { return a + -b; }
  HORO_HOST_DEVICE friend Dual operator-(double a, const Dual& b) { return -b + a; }
  HORO_HOST_DEVICE friend Dual operator*(const Dual& a, double b) { return chain(a, a.value * b, b); }
  HORO_HOST_DEVICE friend Dual operator*(double a, const Dual& b) { return b * a; }
  HORO_HOST_DEVICE friend Dual operator/(const Dual& a, double b) { return a * (1 / b); }

  HORO_HOST_DEVICE friend LaneMask operator<(const Dual& a, const Dual& b) { return a.value < b.value; }
  HORO_HOST_DEVICE friend LaneMask operator>(const Dual& a, const Dual& b) { return a.value > b.value; }
  HORO_HOST_DEVICE friend LaneMask operator<=(const Dual& a, const Dual& b) { return a.value <= b.value; }

  HORO_HOST_DEVICE friend Dual select(const LaneMask& mask, const Dual& where_true, const Dual& where_false) {
    return with(select(mask, where_true.value, where_false.value),
                where_true.depends_on | where_false.depends_on,
                [&](int i) { return select(mask, where_true.derivative(i), where_false.derivative(i)); });
  }

  /// The derivative at zero is taken as zero, which is the convention for norms and distances.
  HORO_HOST_DEVICE friend Dual sqrt(const Dual& x) {
    const Lanes root = sqrt(x.value);
    return chain(x, root, select(root <= 0.0, 0.0, 0.5 / root));
  }
  HORO_HOST_DEVICE friend Dual exp(const Dual& x) {
    const Lanes power = exp(x.value);
    return chain(x, power, power);
  }
  HORO_HOST_DEVICE friend Dual log(const Dual& x) { return chain(x, log(x.value), 1.0 / x.value); }

 private:
  template <class Partial>
  HORO_HOST_DEVICE static Dual with(const Lanes& value, unsigned variables, const Partial& partial) {
    Dual result;
    result.value = value;
    result.depends_on = variables;
#pragma GCC unroll 10
    for (int i = 0; i < N; ++i) result.slopes[i] = result.has_derivative(i) ? partial(i) : 0.0;
    return result;
  }

  HORO_HOST_DEVICE static Dual mixed(const Lanes& value, const Dual& a, const Lanes& by_a, const Dual& b,
                                     const Lanes& by_b) {
    return with(value, a.depends_on | b.depends_on, [&](int i) {
      if (!b.has_derivative(i)) return by_a * a.derivative(i);
      return a.has_derivative(i) ? by_a * a.derivative(i) + by_b * b.derivative(i) : by_b * b.derivative(i);
    });
  }
};

}  // namespace horo::inline HORO_SIMD_NAMESPACE
