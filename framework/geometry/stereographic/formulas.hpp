#pragma once

#include <horo/framework/geometry/hyperbolic/formulas.hpp>
#include <horo/framework/geometry/hyperbolic/signed_maths.hpp>

// Internal: the row formulas of the stereographic model. The last scalar is c, which is -k.
namespace horo::formulas::signed_c {

/// The factor that keeps a result inside the ball, or away from the sphere's pole.
template <class T>
HORO_HOST_DEVICE T kept(const PointGuard& guard, const T& gap, const auto& row) {
  if (!any_sign::is_spherical(row.values.back())) return guard.write<BallChart>(gap, row);
  const LaneMask beyond = gap > limits::largest_gap;
  return any(beyond) ? select(beyond, sqrt(limits::largest_gap / gap), 1.0) : T(1.0);
}

struct ExpAtOrigin {
  static constexpr RowLayout layout{.dots = {{x, x}}, .scalars = 1, .terms = {x}};
  PointGuard guard;

  HORO_HOST_DEVICE auto operator()(const auto& row) const {
    const auto end = any_sign::exp0(row.values[0], row.values[1]);
    return std::array{end.scale * kept(guard, end.gap, row)};
  }
};

struct LogAtOrigin {
  static constexpr RowLayout layout{.dots = {{x, x}}, .scalars = 1, .terms = {x}};
  PointGuard guard;

  HORO_HOST_DEVICE auto operator()(const auto& row) const {
    const auto& [xx, c] = row.values;
    return std::array{any_sign::log0_factor(xx, guard.read<BallChart>(xx, row).gap, c)};
  }
};

/// The mix and the sum of p = Sign·x and q = y, for layouts that begin with |x|², |y|², ⟨x, y⟩ and |w|².
template <int Sign>
struct OfSum {
  PointGuard guard;

  template <class T, int Count>
  HORO_HOST_DEVICE static any_sign::Pair<T> pair_of(const RowValues<T, Count>& row) {
    return {row.values[0], row.values[1], double{Sign} * row.values[2], row.values.back()};
  }
  HORO_HOST_DEVICE auto mix(const auto& row) const {
    const auto [of_p, of_q] = pair_of(row).mix();
    return std::array{double{Sign} * of_p, of_q};
  }
  HORO_HOST_DEVICE auto sum_of(const auto& row) const {
    return any_sign::Sum(pair_of(row), guard.read<BallChart>(row.values[0], row).gap,
                         guard.read<BallChart>(row.values[1], row).gap, row.values[3]);
  }
};

struct Add : OfSum<1> {
  static constexpr RowLayout layout{.dots = {{x, x}, {y, y}, {x, y}, {w, w}}, .scalars = 1, .terms = {x, w}};

  HORO_HOST_DEVICE auto operator()(const auto& row) const {
    const auto sum = sum_of(row);
    const auto store = kept(guard, sum.gap, row);
    return std::array{store * sum.along_p, store * sum.along_w};
  }
};

/// The log map at x, in the frame there.
struct LogInFrame : OfSum<-1> {
  static constexpr RowLayout layout = Add::layout;

  HORO_HOST_DEVICE auto operator()(const auto& row) const {
    const auto sum = sum_of(row);
    const auto length = sum.log_factor(row.values.back());
    return std::array{-length * sum.along_p, length * sum.along_w};
  }
};

struct SquaredDistance : OfSum<-1> {
  static constexpr RowLayout layout{.dots = Add::layout.dots, .scalars = 1};

  HORO_HOST_DEVICE auto operator()(const auto& row) const {
    const auto sum = sum_of(row);
    const auto length = sum.log_factor(row.values.back());
    return std::array{length * length * sum.squared_norm};
  }
};

/// `Add` between the maps at the origin: x is a vector, y a point, and the result a vector.
struct AddToTangent {
  static constexpr RowLayout layout = Add::layout;
  PointGuard guard;

  template <class T>
  HORO_HOST_DEVICE static any_sign::Pair<T> pair_of(const T& scale, const auto& row) {
    const auto& [vv, yy, vy, ww, c] = row.values;
    return {scale * scale * vv, yy, scale * vy, c};
  }
  HORO_HOST_DEVICE auto mix(const auto& row) const {
    const auto scale = any_sign::exp0(row.values[0], row.values.back()).scale;
    const auto [of_p, of_q] = pair_of(scale, row).mix();
    return std::array{scale * of_p, of_q};
  }
  HORO_HOST_DEVICE auto operator()(const auto& row) const {
    constexpr double longest = 2 * limits::longest_half_step;
    const auto& [vv, yy, vy, ww, c] = row.values;
    guard.count_clamps(c * vv > longest * longest, row);
    const auto p = any_sign::exp0(vv, c);
    const any_sign::Sum sum(pair_of(p.scale, row), p.gap, guard.read<BallChart>(yy, row).gap, ww);
    const auto length = sum.log_factor(c);
    return std::array{length * sum.along_p * p.scale, length * sum.along_w};
  }
};

/// gyr[x, y]z. Unless y is near -x on the sphere, it is the reflection along x + y and then that along x ⊕ y,
/// since the ball's form loses every digit near the antipode and the pole.
struct Gyration : OfSum<1> {
  static constexpr RowLayout layout{
      .dots = {{x, x}, {y, y}, {x, y}, {w, w}, {x, z}, {y, z}, {w, z}}, .scalars = 1, .terms = {z, x, y, w}};

  HORO_HOST_DEVICE auto operator()(const auto& row) const {
    const auto& [xx, yy, xy, ww, xv, yv, wv, c] = row.values;
    using Number = std::decay_t<decltype(c)>;
    const ball::Gyration turn(guard.read<BallChart>(xx, row).gap, guard.read<BallChart>(yy, row).gap,
                              {xx, ww, xv, yv, wv}, c);
    if (!any_sign::is_spherical(c)) return std::array<Number, 4>{1.0, turn.along_a, 0.0, turn.along_w};
    const auto sum = sum_of(row);
    const auto first = -2.0 * (xv + yv) / pair_of(row).squared_sum();
    // ⟨x ⊕ y, x + y⟩ = |x ⊕ y|²·(1 + c⟨x, y⟩).
    const auto second =
        -2.0 * ((sum.along_p * xv + sum.along_w * wv) / sum.squared_norm + first * (1.0 + c * xy));
    const LaneMask is_close = pair_of(row).is_close();
    return std::array<Number, 4>{1.0, select(is_close, turn.along_a, first + second * sum.along_p),
                                 select(is_close, 0.0, first),
                                 select(is_close, turn.along_w, second * sum.along_w)};
  }
};

struct PairSquare {
  static constexpr RowLayout layout{.scalars = 4};
  double least_squared_cosine;

  HORO_HOST_DEVICE auto operator()(const auto& row) const {
    const auto& [ww, p_gap, q_gap, c] = row.values;
    const auto spread = ww / (p_gap * q_gap);
    const auto ratio = any_sign::asinh_ratio(c * spread, c, least_squared_cosine);
    return std::array{4.0 * spread * ratio * ratio};
  }
};

struct HyperplaneLogit {
  static constexpr RowLayout layout = formulas::HyperplaneLogit::layout;
  double least_squared_cosine;

  HORO_HOST_DEVICE auto operator()(const auto& row) const {
    const auto [height, square] = formulas::HyperplaneLogit::measure(row);
    return std::array{height * any_sign::asinh_ratio(square, row.values.back(), least_squared_cosine)};
  }
};

/// formulas::Midpoint. Where the total is below 1, the midpoint lies past the sphere's equator and that form
/// cancels.
struct Midpoint {
  static constexpr RowLayout layout{.dots = {{x, x}}, .scalars = 3, .terms = {x}};
  PointGuard guard;

  HORO_HOST_DEVICE auto operator()(const auto& row) const {
    constexpr double least = limits::least_squared_cosine(DType::float64);
    const auto& [xx, total, squares, c] = row.values;
    const auto squared_length = 1.0 + c * total * squares;
    const auto length = sqrt(select(squared_length < least, least, squared_length));
    const auto inverse =
        select(total < 1.0, (length + 1.0 - total) / (1 / limits::largest_gap - c * total * total * xx),
               1.0 / (total - 1.0 + length));
    return std::array{total * inverse * kept(guard, 2.0 * length * inverse, row)};
  }
};

struct LogExpansion {
  static constexpr RowLayout layout{.dots = {{x, x}}, .scalars = 1};
  double across;

  HORO_HOST_DEVICE auto operator()(const auto& row) const {
    const auto& [vv, c] = row.values;
    return std::array{across * any_sign::log_sinh_ratio(vv * c, c)};
  }
};

}  // namespace horo::formulas::signed_c
