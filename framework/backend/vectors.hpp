#pragma once

#include <horo/framework/core/device.hpp>

// The vectors that formulas are written on: the CPU's SIMD vectors or, in a source that is compiled for a
// device, single numbers, since each thread there has a row of its own.
#ifndef HORO_DEVICE_LAUNCH

#include <horo/framework/backend/cpu/simd_math.hpp>

namespace horo::kernels::inline HORO_SIMD_NAMESPACE {

auto lane_of(const auto& vector, int lane) { return vector[lane]; }

}  // namespace horo::kernels::inline HORO_SIMD_NAMESPACE

#else

#include <cmath>

#include <horo/framework/core/index.hpp>

#define HORO_SIMD_NAMESPACE scalar

namespace horo::kernels::inline HORO_SIMD_NAMESPACE {

template <class T>
using Vector = T;
template <class T>
inline constexpr Index lanes_of = 1;

HORO_HOST_DEVICE auto lane_of(auto number, int /*lane*/) { return number; }

template <class Value, class T>
HORO_HOST_DEVICE Value load(const T* from) {
  return *from;
}

template <class T>
HORO_HOST_DEVICE void store(T* to, T value) {
  *to = value;
}

template <class T>
struct VectorMath {
  HORO_HOST_DEVICE static T sqrt(T x) { return std::sqrt(x); }
  HORO_HOST_DEVICE static T exp(T x) { return std::exp(x); }
  HORO_HOST_DEVICE static T expm1(T x) { return std::expm1(x); }
  HORO_HOST_DEVICE static T log(T x) { return std::log(x); }
  HORO_HOST_DEVICE static T log1p(T x) { return std::log1p(x); }
  HORO_HOST_DEVICE static T atan2(T y, T x) { return std::atan2(y, x); }
  HORO_HOST_DEVICE static T tan(T x) { return std::tan(x); }
};

}  // namespace horo::kernels::inline HORO_SIMD_NAMESPACE

#endif
