#pragma once

#include <array>
#include <cmath>

#include <horo/framework/backend/cpu/vector_math.hpp>
#include <horo/framework/backend/vectors.hpp>

namespace horo::inline HORO_SIMD_NAMESPACE {

/// The outcome of a comparison, lane by lane.
struct LaneMask {
  decltype(kernels::Vector<double>{} < 0.0) bits;

  HORO_HOST_DEVICE friend bool any(const LaneMask& mask) {
    auto found = kernels::lane_of(mask.bits, 0);
    for (int i = 1; i < kernels::lanes_of<double>; ++i) found |= kernels::lane_of(mask.bits, i);
    return found != 0;
  }
};

/// One double for each of several rows, so that a scalar formula runs on all of them at once.
/// Formulas choose with `select`, not with `if`. On a GPU there is one lane.
struct Lanes {
  static constexpr int count = kernels::lanes_of<double>;
  using Vector = kernels::Vector<double>;
  Vector lanes;

  Lanes() = default;
#ifndef HORO_DEVICE_LAUNCH
  Lanes(const Vector& values) : lanes(values) {}
#endif
  HORO_HOST_DEVICE Lanes(double value) : lanes(value - Vector{}) {}

  HORO_HOST_DEVICE static Lanes load(const double* from) { return kernels::load<Vector>(from); }
  HORO_HOST_DEVICE void store(double* to) const { kernels::store(to, lanes); }
  HORO_HOST_DEVICE double operator[](int lane) const { return kernels::lane_of(lanes, lane); }

  HORO_HOST_DEVICE friend Lanes operator-(const Lanes& a) { return -a.lanes; }
  HORO_HOST_DEVICE friend Lanes operator+(const Lanes& a, const Lanes& b) { return a.lanes + b.lanes; }
  HORO_HOST_DEVICE friend Lanes operator-(const Lanes& a, const Lanes& b) { return a.lanes - b.lanes; }
  HORO_HOST_DEVICE friend Lanes operator*(const Lanes& a, const Lanes& b) { return a.lanes * b.lanes; }
  HORO_HOST_DEVICE friend Lanes operator/(const Lanes& a, const Lanes& b) { return a.lanes / b.lanes; }
  HORO_HOST_DEVICE friend LaneMask operator<(const Lanes& a, const Lanes& b) { return {a.lanes < b.lanes}; }
  HORO_HOST_DEVICE friend LaneMask operator>(const Lanes& a, const Lanes& b) { return {a.lanes > b.lanes}; }
  HORO_HOST_DEVICE friend LaneMask operator<=(const Lanes& a, const Lanes& b) { return {a.lanes <= b.lanes}; }

  HORO_HOST_DEVICE friend Lanes select(const LaneMask& mask, const Lanes& where_true,
                                       const Lanes& where_false) {
    return mask.bits ? where_true.lanes : where_false.lanes;
  }

  HORO_HOST_DEVICE friend Lanes sqrt(const Lanes& x) { return kernels::VectorMath<double>::sqrt(x.lanes); }
  HORO_HOST_DEVICE friend Lanes exp(const Lanes& x) { return kernels::VectorMath<double>::exp(x.lanes); }
  HORO_HOST_DEVICE friend Lanes log(const Lanes& x) { return kernels::VectorMath<double>::log(x.lanes); }

  /// For code that serves both Lanes and Dual: the value without its derivatives.
  HORO_HOST_DEVICE friend Lanes value_of(const Lanes& x) { return x; }
  /// Likewise: f(x), given the value and the derivative of f at x.
  HORO_HOST_DEVICE friend Lanes chain(const Lanes& /*x*/, const Lanes& value, const Lanes& /*derivative*/) {
    return value;
  }
  /// With its second derivative too, without which the formula refuses second derivatives.
  HORO_HOST_DEVICE friend Lanes chain(const Lanes& /*x*/, const Lanes& value, const Lanes& /*first*/,
                                      const Lanes& /*second*/) {
    return value;
  }
};

}  // namespace horo::inline HORO_SIMD_NAMESPACE
