#pragma once

#include <horo/framework/geometry/hyperbolic/ball_maths.hpp>

// The mathematics of ball_maths.hpp for a c of either sign. Below 0 the ball's coordinates are the
// stereographic ones of the sphere of curvature k = -c. All lanes have the same c. At c = 0 the ball's series
// apply, and keep the derivative in c.
namespace horo::inline HORO_SIMD_NAMESPACE::any_sign {

template <class T>
HORO_HOST_DEVICE bool is_spherical(const T& c) {
  return value_of(c)[0] < 0;
}

/// tan(t) / t, given t².
template <class T>
HORO_HOST_DEVICE T tan_ratio(const T& square) {
  constexpr std::array series{1.0,         1.0 / 3,         2.0 / 15,          17.0 / 315,
                              62.0 / 2835, 1382.0 / 155925, 21844.0 / 6081075, 929569.0 / 638512875};
  return ball::series_or(square, series, [](const Lanes& s) {
    const Lanes t = sqrt(s);
    const Lanes tangent = kernels::VectorMath<double>::tan(t.lanes);
    const Lanes ratio = tangent / t;
    const Lanes slope = 1.0 + tangent * tangent;
    const Lanes first = (slope - ratio) / (2.0 * s);
    return std::array{ratio, first, (ratio * slope - 3.0 * first) / (2.0 * s)};
  });
}

/// atan(t) / t, given t².
template <class T>
HORO_HOST_DEVICE T atan_ratio(const T& square) {
  constexpr std::array series{1.0,       -1.0 / 3, 1.0 / 5,   -1.0 / 7, 1.0 / 9,
                              -1.0 / 11, 1.0 / 13, -1.0 / 15, 1.0 / 17};
  return ball::series_or(square, series, [](const Lanes& s) {
    const Lanes t = sqrt(s);
    const Lanes ratio = Lanes(kernels::VectorMath<double>::atan2(t.lanes, Lanes(1.0).lanes)) / t;
    const Lanes slope = 1.0 / (1.0 + s);
    const Lanes first = (slope - ratio) / (2.0 * s);
    return std::array{ratio, first, (-slope * slope - 3.0 * first) / (2.0 * s)};
  });
}

/// ball::asinh_ratio, which for a square below 0 is asin(t) / t with t² = -square.
template <class T>
HORO_HOST_DEVICE T asinh_ratio(const T& square, const T& c, double least_squared_cosine) {
  if (!is_spherical(c)) return ball::asinh_ratio(square);
  const T inverse = 1.0 / select(square < least_squared_cosine - 1, least_squared_cosine, 1.0 + square);
  return atan_ratio(-square * inverse) * sqrt(inverse);
}

/// ball::log_sinh_ratio, which for a square below 0 is ln |sin(t) / t|.
template <class T>
HORO_HOST_DEVICE T log_sinh_ratio(const T& square, const T& c) {
  if (!is_spherical(c)) return ball::log_sinh_ratio(square);
  const T ratio = tan_ratio(-0.25 * square);
  const T sine_ratio = ratio / (1.0 - 0.25 * square * ratio * ratio);
  return 0.5 * log(sine_ratio * sine_ratio);
}

/// On the sphere, a vector that is longer than half of a turn goes on round it.
template <class T>
HORO_HOST_DEVICE ball::Scaled<T> exp0(const T& uu, const T& c) {
  if (!is_spherical(c)) return ball::exp0(uu, c);
  const T half_square = -0.25 * c * uu;
  const T ratio = tan_ratio(half_square);
  return {0.5 * ratio, 1.0 + half_square * ratio * ratio};
}

template <class T>
HORO_HOST_DEVICE T log0_factor(const T& pp, const T& gap, const T& c) {
  return is_spherical(c) ? 2.0 * atan_ratio(-c * pp) : ball::log0_factor(pp, gap, c);
}

/// ball::Distance for either sign.
class Distance {
  using Vector = Lanes::Vector;
  using Math = kernels::VectorMath<double>;

 public:
  HORO_HOST_DEVICE explicit Distance(double c) : ball_(c), k_(-c), radius_(c < 0 ? 1 / std::sqrt(-c) : 0) {}

  [[gnu::always_inline]] HORO_HOST_DEVICE ball::Distance<double>::Result operator()(
      const Vector& spread) const {
    if (!(k_ > 0)) return ball_(spread);
    constexpr double least = limits::least_squared_cosine(DType::float64);
    const Vector squared_cosine = 1 - k_ * spread;
    const Vector sine = Math::sqrt(k_ * spread);
    const Vector cosine = Math::sqrt(squared_cosine < least ? least - Vector() : squared_cosine);
    return {2 * radius_ * Math::atan2(sine, cosine), radius_ * sine * cosine};
  }

 private:
  ball::Distance<double> ball_;
  double k_, radius_;
};

/// Adds the squared distances for spreads that are `scale` times these to `totals`. Both are whole SIMD
/// vectors long.
inline void add_squared_distances(double c, const double* spreads, double scale, double* totals,
                                  Index count) {
  const Distance distance_at(c);
  for (Index i = 0; i < count; i += Lanes::count) {
    const Lanes spread = scale * Lanes::load(spreads + i);
    const Lanes distance = c == 0 ? Lanes(0.0) : distance_at(spread.lanes).value;
    (Lanes::load(totals + i) + (c == 0 ? 4.0 * spread : distance * distance)).store(totals + i);
  }
}

/// The inner products of p and q, and which mix w of the two keeps the digits of p ⊕ q: p + q where q is near
/// -p and in hyperbolic space, p + c|p|²·q where q is near the antipode of -p, and q elsewhere.
template <class T>
struct Pair {
  T pp, qq, pq, c;

  HORO_HOST_DEVICE T squared_sum() const { return pp + 2.0 * pq + qq; }
  HORO_HOST_DEVICE T denominator() const { return 1.0 + c * (2.0 * pq + c * pp * qq); }
  HORO_HOST_DEVICE LaneMask is_close() const { return -4.0 * c * squared_sum() < 1.0 - c * pp; }
  HORO_HOST_DEVICE LaneMask is_antipodal() const { return denominator() < 0.25; }

  /// One of three values, by the case.
  HORO_HOST_DEVICE T choose(const T& close, const T& antipodal, const T& other) const {
    return select(is_close(), close, select(is_antipodal(), antipodal, other));
  }

  HORO_HOST_DEVICE std::array<T, 2> mix() const {
    if (!is_spherical(c)) return {T(1.0), T(1.0)};
    return {choose(1.0, 1.0, 0.0), choose(1.0, c * pp, 1.0)};
  }
};

/// p ⊕ q = along_p·p + along_w·w, for that mix.
template <class T>
struct Sum {
  HORO_HOST_DEVICE Sum(const Pair<T>& pair, const T& p_gap, const T& q_gap, const T& ww) {
    const auto& [pp, qq, pq, c] = pair;
    if (!is_spherical(c)) {
      const ball::Sum<T> sum(p_gap, q_gap, ww, c);
      along_p = sum.along_p;
      along_w = sum.along_w;
      gap = sum.gap;
      squared_norm = ww * along_w / p_gap;
      return;
    }
    const T inverse_c_pp = 1.0 / (c * pp);
    const T denominator = pair.choose(c * ww + p_gap * q_gap, c * ww * inverse_c_pp, pair.denominator());
    const LaneMask is_pole = denominator < 1 / limits::largest_gap;
    const T inverse = select(is_pole, limits::largest_gap, 1.0 / denominator);
    gap = p_gap * q_gap * inverse;
    squared_norm = select(pair.is_close(), ww, pair.squared_sum()) * inverse;
    along_p = inverse *
              pair.choose(c * ww, denominator - p_gap * (inverse_c_pp - c * qq), 1.0 + c * (2.0 * pq + qq));
    along_w = inverse * p_gap * pair.choose(1.0, inverse_c_pp, 1.0);
    if (!any(is_pole)) return;
    // Every direction leads to the pole, so that of p serves.
    along_p = select(is_pole, sqrt(squared_norm / pp), along_p);
    along_w = select(is_pole, 0.0, along_w);
  }

  /// The factor from the sum to its log map at the origin.
  HORO_HOST_DEVICE T log_factor(const T& c) const { return log0_factor(squared_norm, gap, c); }

  T along_p, along_w, gap, squared_norm;
};

}  // namespace horo::inline HORO_SIMD_NAMESPACE::any_sign
