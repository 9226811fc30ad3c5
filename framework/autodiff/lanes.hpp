#pragma once

#include <array>
#include <cmath>

#include <horo/framework/backend/cpu/simd_math.hpp>
#include <horo/framework/backend/cpu/vector_math.hpp>

namespace horo::inline HORO_SIMD_NAMESPACE {

/// The outcome of a comparison, lane by lane.
struct LaneMask {
  decltype(kernels::Vector<double>{} < 0.0) bits;

  friend bool any(const LaneMask& mask) {
    auto found = mask.bits[0];
    for (unsigned i = 1; i < sizeof(mask.bits) / sizeof(double); ++i) found |= mask.bits[i];
    return found != 0;
  }
};

/// One double for each of several rows, so that a scalar formula runs on all of them at once.
/// Formulas choose with `select`, not with `if`.
struct Lanes {
  static constexpr int count = kernels::simd_bytes / sizeof(double);
  using Vector = kernels::Vector<double>;
  Vector lanes;

  Lanes() = default;
  Lanes(const Vector& values) : lanes(values) {}
  Lanes(double value) : lanes(value - Vector{}) {}

  static Lanes load(const double* from) { return kernels::load<Vector>(from); }
  void store(double* to) const { kernels::store(to, lanes); }
  double operator[](int lane) const { return lanes[lane]; }

  friend Lanes operator-(const Lanes& a) { return -a.lanes; }
  friend Lanes operator+(const Lanes& a, const Lanes& b) { return a.lanes + b.lanes; }
  friend Lanes operator-(const Lanes& a, const Lanes& b) { return a.lanes - b.lanes; }
  friend Lanes operator*(const Lanes& a, const Lanes& b) { return a.lanes * b.lanes; }
  friend Lanes operator/(const Lanes& a, const Lanes& b) { return a.lanes / b.lanes; }
  friend LaneMask operator<(const Lanes& a, const Lanes& b) { return {a.lanes < b.lanes}; }
  friend LaneMask operator>(const Lanes& a, const Lanes& b) { return {a.lanes > b.lanes}; }
  friend LaneMask operator<=(const Lanes& a, const Lanes& b) { return {a.lanes <= b.lanes}; }

  friend Lanes select(const LaneMask& mask, const Lanes& where_true, const Lanes& where_false) {
    return mask.bits ? where_true.lanes : where_false.lanes;
  }

  friend Lanes sqrt(const Lanes& x) { return kernels::VectorMath<double>::sqrt(x.lanes); }
  friend Lanes exp(const Lanes& x) { return kernels::VectorMath<double>::exp(x.lanes); }
  friend Lanes log(const Lanes& x) { return kernels::VectorMath<double>::log(x.lanes); }

  /// For code that serves both Lanes and Dual: the value without its derivatives.
  friend Lanes value_of(const Lanes& x) { return x; }
  /// Likewise: f(x), given the value and the derivative of f at x.
  friend Lanes chain(const Lanes& /*x*/, const Lanes& value, const Lanes& /*derivative*/) { return value; }
  /// With its second derivative too, without which the formula refuses second derivatives.
  friend Lanes chain(const Lanes& /*x*/, const Lanes& value, const Lanes& /*first*/,
                     const Lanes& /*second*/) {
    return value;
  }
};

}  // namespace horo::inline HORO_SIMD_NAMESPACE
