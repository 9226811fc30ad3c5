#pragma once

#include <cmath>

#include <horo/framework/autodiff/dual.hpp>
#include <horo/framework/geometry/limits.hpp>

// The scalar mathematics of hyperbolic space, for both Lanes and Dual. A point is described by its ball
// coordinates p and its gap, 1 - c|p|². Arguments are squares, so no root is differentiated at zero.
namespace horo::inline HORO_SIMD_NAMESPACE::ball {

/// The gap, 1 - c|p|², of numbers, lanes, duals or tensors.
template <class Square, class C>
[[gnu::always_inline]] HORO_HOST_DEVICE inline auto gap_of(const Square& squared_norm, const C& c) {
  return 1.0 - c * squared_norm;
}

/// The Taylor coefficients of asinh(t) / t, in powers of t².
constexpr auto asinh_series() {
  return std::array{1.0,          -1.0 / 6,      3.0 / 40,       -5.0 / 112,     35.0 / 1152,
                    -63.0 / 2816, 231.0 / 13312, -143.0 / 10240, 6435.0 / 557056};
}

/// asinh(t), given t², on SIMD vectors of T. Every hyperbolic distance comes from this, and its derivative
/// in t is 1 / hypotenuse.
template <class T>
struct Asinh {
  using Vector = kernels::Vector<T>;
  using Math = kernels::VectorMath<T>;

  [[gnu::always_inline]] HORO_HOST_DEVICE explicit Asinh(const Vector& given)
      : square(given), t(Math::sqrt(square)), hypotenuse(Math::sqrt(1 + square)) {}

  /// It loses digits below limits::series_below.
  [[gnu::always_inline]] HORO_HOST_DEVICE Vector closed_form() const { return Math::log(t + hypotenuse); }

  [[gnu::always_inline]] HORO_HOST_DEVICE Vector value() const {
    constexpr auto series = asinh_series();
    constexpr std::size_t terms = sizeof(T) == 4 ? 4 : series.size();
    Vector ratio = T(series[terms - 1]) - Vector();
#pragma GCC unroll 8
    for (std::size_t k = terms - 1; k > 0; --k) ratio = ratio * square + T(series[k - 1]);
    return square > T(limits::series_below) ? closed_form() : t * ratio;
  }

  Vector square, t, hypotenuse;
};

/// The distance of two points, with its derivative, as a function of their spread: |p - q|² divided by the
/// product of their gaps. It is 2·asinh(√(c·spread)) / √c, or its limit at c = 0. Fused loops use this form.
template <class T>
class Distance {
  using Vector = kernels::Vector<T>;

 public:
  struct Result {
    Vector value;
    /// 1 / (the derivative with respect to the spread). It is 0 where the points are equal.
    Vector inverse_derivative;

    /// Taken as 0 where the points are equal.
    HORO_HOST_DEVICE Vector derivative() const {
      return inverse_derivative == 0 ? 0 : 1 / inverse_derivative;
    }
    HORO_HOST_DEVICE Vector derivative_of_square() const {
      return inverse_derivative == 0 ? 4 : 2 * value / inverse_derivative;
    }
  };

  HORO_HOST_DEVICE explicit Distance(double c) : c_(T(c)), inverse_root_c_(c > 0 ? T(1 / std::sqrt(c)) : 0) {}

  [[gnu::always_inline]] HORO_HOST_DEVICE Result operator()(const Vector& spread) const {
    if (c_ == 0) {
      const Vector root = kernels::VectorMath<T>::sqrt(spread);
      return {2 * root, root};
    }
    const Asinh<T> asinh(c_ * spread);
    return {2 * inverse_root_c_ * asinh.value(), inverse_root_c_ * asinh.t * asinh.hypotenuse};
  }

 private:
  T c_, inverse_root_c_;
};

/// f(square) from its Taylor coefficients where the square is small. Elsewhere `closed_form` gives f and its
/// first two derivatives. The compiler drops those that T does not use.
template <class T, std::size_t Terms, class ClosedForm>
HORO_HOST_DEVICE T series_or(const T& square, const std::array<double, Terms>& coefficients,
                             const ClosedForm& closed_form) {
  const Lanes& s = value_of(square);
  Lanes value = coefficients.back();
  Lanes first = 0.0;
  Lanes second = 0.0;
  for (std::size_t k = Terms - 1; k-- > 0;) {
    second = second * s + 2.0 * first;
    first = first * s + value;
    value = value * s + coefficients[k];
  }
  if (const LaneMask large = s > limits::series_below; any(large)) {
    const auto [large_value, large_first, large_second] = closed_form(select(large, s, 1.0));
    value = select(large, large_value, value);
    first = select(large, large_first, first);
    second = select(large, large_second, second);
  }
  return chain(square, value, first, second);
}

/// sinh(t) / t, given t².
template <class T>
HORO_HOST_DEVICE T sinh_ratio(const T& square) {
  constexpr std::array series{1.0,          1.0 / 6,        1.0 / 120,       1.0 / 5040,
                              1.0 / 362880, 1.0 / 39916800, 1.0 / 6227020800};
  return series_or(square, series, [](const Lanes& s) {
    const Lanes t = sqrt(s);
    const Lanes rising = exp(t) * 0.5;
    const Lanes falling = 0.25 / rising;
    const Lanes ratio = (rising - falling) / t;
    const Lanes first = (rising + falling - ratio) / (2.0 * s);
    return std::array{ratio, first, (ratio - 6.0 * first) / (4.0 * s)};
  });
}

/// asinh(t) / t, given t².
template <class T>
HORO_HOST_DEVICE T asinh_ratio(const T& square) {
  return series_or(square, asinh_series(), [](const Lanes& s) {
    const Asinh<double> asinh(s.lanes);
    const Lanes ratio = asinh.closed_form() / asinh.t;
    const Lanes inverse = 1.0 / asinh.hypotenuse;
    const Lanes first = (inverse - ratio) / (2.0 * s);
    return std::array{ratio, first, (-0.5 * inverse * inverse * inverse - 3.0 * first) / (2.0 * s)};
  });
}

/// ln(sinh(t) / t), given t². It does not overflow.
template <class T>
HORO_HOST_DEVICE T log_sinh_ratio(const T& square) {
  constexpr std::array series{0.0,          1.0 / 6,      -1.0 / 180,         1.0 / 2835,
                              -1.0 / 37800, 1.0 / 467775, -691.0 / 3831077250};
  return series_or(square, series, [](const Lanes& s) {
    const Lanes t = sqrt(s);
    const Lanes small = exp(-2.0 * t);
    const Lanes t_coth = t * (1.0 + small) / (1.0 - small);
    const Lanes first = (t_coth - 1.0) / (2.0 * s);
    return std::array{t + log((1.0 - small) / (2.0 * t)), first, (0.5 - first * (t_coth + 2.0)) / (2.0 * s)};
  });
}

/// ln cosh(t), given t².
template <class T>
HORO_HOST_DEVICE T log_cosh(const T& square) {
  constexpr std::array series{0.0,          1.0 / 2,      -1.0 / 12,       1.0 / 45,
                              -17.0 / 2520, 31.0 / 14175, -691.0 / 935550, 10922.0 / 42567525};
  return series_or(square, series, [](const Lanes& s) {
    const Lanes t = sqrt(s);
    const Lanes small = exp(-2.0 * t);
    const Lanes first = (1.0 - small) / ((1.0 + small) * 2.0 * t);
    return std::array{t + log((1.0 + small) * 0.5), first, (0.5 - first) / (2.0 * s) - first * first};
  });
}

/// A point, given as `scale` times some vector in ball coordinates.
template <class Scale, class T = Scale>
struct Scaled {
  Scale scale;
  T gap;
};

/// The exp map at the origin: the point at distance |u| in the direction of u, as a multiple of u.
template <class T>
HORO_HOST_DEVICE Scaled<T> exp0(const T& uu, const T& c) {
  constexpr double longest = limits::longest_half_step;
  T half_square = c * uu * 0.25;
  T shortening = 0.5;
  if (const LaneMask cut = half_square > longest * longest; any(cut)) {
    shortening = select(cut, 0.5 * longest / sqrt(half_square), shortening);
    half_square = select(cut, longest * longest, half_square);
  }
  const T ratio = sinh_ratio(half_square);
  const T gap = 1.0 / (1.0 + half_square * ratio * ratio);
  return {shortening * ratio * sqrt(gap), gap};
}

/// The log map at the origin, as the factor from ball coordinates p to the vector u that `exp0` maps to p.
template <class T>
HORO_HOST_DEVICE T log0_factor(const T& pp, const T& gap, const T& c) {
  const T inverse_gap = 1.0 / gap;
  return 2.0 * asinh_ratio(c * pp * inverse_gap) * sqrt(inverse_gap);
}

/// The same distance for row formulas. Through `asinh_ratio`, its derivative in c avoids cancellation.
template <class T>
HORO_HOST_DEVICE T distance(const T& spread, const T& c) {
  return 2.0 * sqrt(spread) * asinh_ratio(c * spread);
}

template <class T>
HORO_HOST_DEVICE T squared_distance(const T& spread, const T& c) {
  const T ratio = asinh_ratio(c * spread);
  return 4.0 * spread * ratio * ratio;
}

/// p ⊕ q = along_p·p + along_w·w, with w = p + q. This form does not cancel when q is near -p.
template <class T>
struct Sum {
  HORO_HOST_DEVICE Sum(const T& p_gap, const T& q_gap, const T& ww, const T& c) {
    const T gaps = p_gap * q_gap;
    const T inverse = 1.0 / (c * ww + gaps);
    along_p = c * ww * inverse;
    along_w = p_gap * inverse;
    gap = gaps * inverse;
  }
  T along_p, along_w, gap;
};

/// gyr[a, b]v = v + along_a·a + along_w·w, with w = a + b.
template <class T>
struct Gyration {
  HORO_HOST_DEVICE Gyration(const T& a_gap, const T& b_gap, const std::array<T, 5>& dots, const T& c) {
    const auto& [aa, ww, av, bv, wv] = dots;
    const T factor = 2.0 * c / (c * ww + a_gap * b_gap);
    along_a = factor * (b_gap * wv + c * ww * bv);
    along_w = -factor * (a_gap * av + c * aa * wv);
  }
  T along_a, along_w;
};

}  // namespace horo::inline HORO_SIMD_NAMESPACE::ball
