#pragma once

#include <cmath>
#include <numbers>

#include <horo/framework/core/device.hpp>

// Functions of elements, for either device. derivative(x, y) is that of y = f(x). Where it takes `const
// auto&`, it is written for tensors too, which second derivatives need.
namespace horo::functions {

using std::cos, std::cosh, std::exp, std::sin, std::sinh, std::sqrt;

/// For integers too.
HORO_HOST_DEVICE bool is_nan(auto x) {
  return x != x;  // NOLINT(misc-redundant-expression)
}

struct Exp {
  HORO_HOST_DEVICE auto operator()(auto x) const { return exp(x); }
  HORO_HOST_DEVICE auto derivative(const auto& /*x*/, const auto& y) const { return y; }
};

struct Expm1 {
  HORO_HOST_DEVICE auto operator()(auto x) const { return std::expm1(x); }
  HORO_HOST_DEVICE auto derivative(const auto& x, const auto& /*y*/) const { return exp(x); }
};

struct Log {
  HORO_HOST_DEVICE auto operator()(auto x) const { return std::log(x); }
  HORO_HOST_DEVICE auto derivative(const auto& x, const auto& /*y*/) const { return 1 / x; }
};

struct Log1p {
  HORO_HOST_DEVICE auto operator()(auto x) const { return std::log1p(x); }
  HORO_HOST_DEVICE auto derivative(const auto& x, const auto& /*y*/) const { return 1 / (1 + x); }
};

struct Sqrt {
  HORO_HOST_DEVICE auto operator()(auto x) const { return sqrt(x); }
  HORO_HOST_DEVICE auto derivative(const auto& /*x*/, const auto& y) const { return 1 / (2 * y); }
};

struct Square {
  HORO_HOST_DEVICE auto operator()(auto x) const { return x * x; }
  HORO_HOST_DEVICE auto derivative(const auto& x, const auto& /*y*/) const { return 2 * x; }
};

struct Pow {
  double exponent;
  HORO_HOST_DEVICE double operator()(double x) const { return std::pow(x, exponent); }
  HORO_HOST_DEVICE double derivative(double x, double /*y*/) const {
    return exponent == 0 ? 0 : exponent * std::pow(x, exponent - 1);
  }
};

struct Abs {
  HORO_HOST_DEVICE auto operator()(auto x) const { return std::fabs(x); }
  HORO_HOST_DEVICE int derivative(auto x, auto /*y*/) const { return (x > 0) - (x < 0); }
};

struct Floor {
  HORO_HOST_DEVICE auto operator()(auto x) const { return std::floor(x); }
  HORO_HOST_DEVICE int derivative(auto /*x*/, auto /*y*/) const { return 0; }
};

struct Clamp {
  double low, high;
  template <class T>
  HORO_HOST_DEVICE T operator()(T x) const {
    return x < T(low) ? T(low) : T(high) < x ? T(high) : x;
  }
  HORO_HOST_DEVICE bool derivative(auto x, auto y) const { return x == y; }
};

struct Sin {
  HORO_HOST_DEVICE auto operator()(auto x) const { return sin(x); }
  HORO_HOST_DEVICE auto derivative(const auto& x, const auto& /*y*/) const { return cos(x); }
};

struct Cos {
  HORO_HOST_DEVICE auto operator()(auto x) const { return cos(x); }
  HORO_HOST_DEVICE auto derivative(const auto& x, const auto& /*y*/) const { return -sin(x); }
};

struct Tan {
  HORO_HOST_DEVICE auto operator()(auto x) const { return std::tan(x); }
  HORO_HOST_DEVICE auto derivative(const auto& /*x*/, const auto& y) const { return 1 + y * y; }
};

struct Atan {
  HORO_HOST_DEVICE auto operator()(auto x) const { return std::atan(x); }
  HORO_HOST_DEVICE auto derivative(const auto& x, const auto& /*y*/) const { return 1 / (1 + x * x); }
};

struct Sinh {
  HORO_HOST_DEVICE auto operator()(auto x) const { return sinh(x); }
  HORO_HOST_DEVICE auto derivative(const auto& x, const auto& /*y*/) const { return cosh(x); }
};

struct Cosh {
  HORO_HOST_DEVICE auto operator()(auto x) const { return cosh(x); }
  HORO_HOST_DEVICE auto derivative(const auto& x, const auto& /*y*/) const { return sinh(x); }
};

struct Tanh {
  HORO_HOST_DEVICE auto operator()(auto x) const { return std::tanh(x); }
  HORO_HOST_DEVICE auto derivative(const auto& /*x*/, const auto& y) const { return 1 - y * y; }
};

struct Asinh {
  /// Past this, √(1 + x²) rounds to |x|, and the square might overflow.
  static constexpr float far_from_one = 1e9;
  HORO_HOST_DEVICE static auto hypotenuse(auto x) {
    return std::fabs(x) > far_from_one ? std::fabs(x) : sqrt(1 + x * x);
  }

  HORO_HOST_DEVICE auto operator()(auto x) const { return std::asinh(x); }
  HORO_HOST_DEVICE auto derivative(auto x, auto /*y*/) const { return 1 / hypotenuse(x); }
};

struct Acosh {
  HORO_HOST_DEVICE auto operator()(auto x) const { return std::acosh(x); }
  HORO_HOST_DEVICE auto derivative(const auto& x, const auto& /*y*/) const {
    return 1 / (sqrt(x - 1) * sqrt(x + 1));
  }
};

struct Atanh {
  HORO_HOST_DEVICE auto operator()(auto x) const { return std::atanh(x); }
  HORO_HOST_DEVICE auto derivative(const auto& x, const auto& /*y*/) const { return 1 / ((1 - x) * (1 + x)); }
};

struct Relu {
  template <class T>
  HORO_HOST_DEVICE T operator()(T x) const {
    return x < 0 ? T{0} : x;
  }
  template <class T>
  HORO_HOST_DEVICE T derivative(T x, T /*y*/) const {
    return x > 0 ? T{1} : T{0};
  }
};

struct LeakyRelu {
  double slope;
  HORO_HOST_DEVICE auto operator()(auto x) const { return x * derivative(x, x); }
  template <class T>
  HORO_HOST_DEVICE T derivative(T x, T /*y*/) const {
    return x > 0 ? T{1} : T(slope);
  }
};

struct Elu {
  HORO_HOST_DEVICE auto operator()(auto x) const { return x < 0 ? std::expm1(x) : x; }
  HORO_HOST_DEVICE auto derivative(auto x, auto y) const { return x < 0 ? y + 1 : 1; }
};

struct NormalCdf {
  template <class T>
  HORO_HOST_DEVICE T operator()(T x) const {
    return T(0.5) * std::erfc(x * T(-std::numbers::sqrt2 / 2));
  }
};

struct NegatedMagnitude {
  HORO_HOST_DEVICE auto operator()(auto x) const { return -std::fabs(x); }
};

/// These two take x and a function of e^-|x|, which never overflows: that itself, and ln(1 + that).
struct Sigmoid {
  HORO_HOST_DEVICE auto operator()(auto x, auto decay) const { return (x < 0 ? decay : 1) / (1 + decay); }
  HORO_HOST_DEVICE auto derivative(const auto& /*x*/, const auto& y) const { return y * (1 - y); }
};

struct Softplus {
  HORO_HOST_DEVICE auto operator()(auto x, auto rest) const { return (x < 0 ? 0 : x) + rest; }
};

struct ScaleAndShift {
  double scale, shift;
  template <class T>
  HORO_HOST_DEVICE T operator()(T x) const {
    return T(scale) * x + T(shift);
  }
};

struct ZeroIfInfinite {
  HORO_HOST_DEVICE auto operator()(auto x) const { return std::isinf(x) ? 0 : x; }
};

/// The gradient of x, from that of y = f(x).
template <class Function>
struct Backward {
  Function function;
  template <class T>
  HORO_HOST_DEVICE T operator()(T grad, T x, T y) const {
    return grad * static_cast<T>(function.derivative(x, y));
  }
};

/// 1 where a maximum or a minimum takes its first argument, and 0 elsewhere.
template <class Prefers>
struct TakesFirst {
  template <class T>
  HORO_HOST_DEVICE T operator()(T a, T b) const {
    return static_cast<T>(is_nan(a) || Prefers{}(a, b));
  }
};

template <class Prefers>
struct Choose {
  HORO_HOST_DEVICE auto operator()(auto a, auto b) const { return is_nan(a) || Prefers{}(a, b) ? a : b; }
};

}  // namespace horo::functions
