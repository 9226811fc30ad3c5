#pragma once

#include <horo/framework/geometry/hyperbolic/point_guard.hpp>
#include <horo/framework/ops/row_op.hpp>

// Internal: the row formulas of hyperbolic space, for any chart. In each, p and q are x and y in ball
// coordinates, and c is the last scalar.
namespace horo::formulas {

using enum Row;

/// The mix w = p + Sign·q, for layouts that begin with |x|² and |y|².
template <class Chart, int Sign>
struct MixInBall {
  HORO_HOST_DEVICE auto mix(const auto& row) const {
    const auto& c = row.values.back();
    return std::array{Chart::read(row.values[0], c).scale,
                      double{Sign} * Chart::read(row.values[1], c).scale};
  }
};

template <class Chart>
struct ExpAtOrigin {
  static constexpr RowLayout layout{.dots = {{x, x}}, .scalars = 1, .terms = {x}};
  PointGuard guard;
  double unit_length;

  HORO_HOST_DEVICE auto operator()(const auto& row) const {
    const auto& [vv, c] = row.values;
    const auto end = ball::exp0(unit_length * unit_length * vv, c);
    return std::array{unit_length * end.scale * guard.write<Chart>(end.gap, row)};
  }
};

template <class Chart>
struct LogAtOrigin {
  static constexpr RowLayout layout{.dots = {{x, x}}, .scalars = 1, .terms = {x}};
  PointGuard guard;
  double unit_length;

  HORO_HOST_DEVICE auto operator()(const auto& row) const {
    const auto& [xx, c] = row.values;
    const auto p = guard.read<Chart>(xx, row);
    return std::array{p.scale / unit_length * ball::log0_factor(p.scale * p.scale * xx, p.gap, c)};
  }
};

template <class Chart>
struct ScalarMul {
  static constexpr RowLayout layout{.dots = {{x, x}}, .scalars = 2, .terms = {x}};
  PointGuard guard;

  HORO_HOST_DEVICE auto operator()(const auto& row) const {
    const auto& [xx, r, c] = row.values;
    const auto p = guard.read<Chart>(xx, row);
    const auto stretch = r * p.scale * ball::log0_factor(p.scale * p.scale * xx, p.gap, c);
    const auto end = ball::exp0(stretch * stretch * xx, c);
    return std::array{stretch * end.scale * guard.write<Chart>(end.gap, row)};
  }
};

template <class Chart>
struct Add : MixInBall<Chart, 1> {
  static constexpr RowLayout layout{.dots = {{x, x}, {y, y}, {w, w}}, .scalars = 1, .terms = {x, w}};
  PointGuard guard;

  HORO_HOST_DEVICE auto operator()(const auto& row) const {
    const auto& [xx, yy, ww, c] = row.values;
    const auto p = guard.read<Chart>(xx, row);
    const ball::Sum sum(p.gap, guard.read<Chart>(yy, row).gap, ww, c);
    const auto store = guard.write<Chart>(sum.gap, row);
    return std::array{store * sum.along_p * p.scale, store * sum.along_w};
  }
};

/// `Add` between the maps at the origin: x is a vector, y a point, and the result a vector.
template <class Chart>
struct AddToTangent {
  static constexpr RowLayout layout{.dots = {{x, x}, {y, y}, {w, w}}, .scalars = 1, .terms = {x, w}};
  PointGuard guard;

  HORO_HOST_DEVICE auto mix(const auto& row) const {
    const auto& [vv, yy, ww, c] = row.values;
    using Number = std::decay_t<decltype(c)>;
    return std::array<Number, 2>{ball::exp0(vv, c).scale, Chart::read(yy, c).scale};
  }
  HORO_HOST_DEVICE auto operator()(const auto& row) const {
    constexpr double longest = 2 * limits::longest_half_step;
    const auto& [vv, yy, ww, c] = row.values;
    guard.count_clamps(c * vv > longest * longest, row);
    const auto p = ball::exp0(vv, c);
    const ball::Sum sum(p.gap, guard.read<Chart>(yy, row).gap, ww, c);
    const auto length = ball::log0_factor(sum.along_p / c, sum.gap, c);
    return std::array{length * sum.along_p * p.scale, length * sum.along_w};
  }
};

/// The exp map at x: x ⊕ exp0(the tangent vector y, transported to the origin).
template <class Chart>
struct Exp {
  static constexpr RowLayout layout{.dots = {{x, x}, {y, y}, {x, y}, {w, w}}, .scalars = 1, .terms = {x, w}};
  PointGuard guard;

  HORO_HOST_DEVICE static auto step(const auto& row) {
    const auto& [xx, vv, xv, ww, c] = row.values;
    const auto u = Chart::to_frame(Chart::read(xx, c).gap, xv, c);
    const auto uu = u.along_v * (u.along_v * vv + 2.0 * u.along_x * xv) + u.along_x * u.along_x * xx;
    return std::pair{u, ball::exp0(uu, c)};
  }
  HORO_HOST_DEVICE auto mix(const auto& row) const {
    const auto [u, end] = step(row);
    return std::array{Chart::read(row.values[0], row.values.back()).scale + end.scale * u.along_x,
                      end.scale * u.along_v};
  }
  HORO_HOST_DEVICE auto operator()(const auto& row) const {
    const auto& [xx, vv, xv, ww, c] = row.values;
    const auto p = guard.read<Chart>(xx, row);
    const ball::Sum sum(p.gap, step(row).second.gap, ww, c);
    const auto store = guard.write<Chart>(sum.gap, row);
    return std::array{store * sum.along_p * p.scale, store * sum.along_w};
  }
};

/// The log map at x: log0(-x ⊕ y) is a vector in the frame at x, which is then converted to a tangent vector.
template <class Chart>
struct Log : MixInBall<Chart, -1> {
  static constexpr RowLayout layout{.dots = {{x, x}, {y, y}, {w, w}, {x, w}}, .scalars = 1, .terms = {x, w}};
  PointGuard guard;

  HORO_HOST_DEVICE auto operator()(const auto& row) const {
    const auto& [xx, yy, ww, xw, c] = row.values;
    const auto p = guard.read<Chart>(xx, row);
    const auto q = guard.read<Chart>(yy, row);
    const ball::Sum difference(p.gap, q.gap, ww, c);  // its p and w are the negatives of ours
    const auto length = -ball::log0_factor(difference.along_p / c, difference.gap, c);
    const auto along_x = length * difference.along_p * p.scale;
    const auto along_w = length * difference.along_w;
    const auto v = Chart::from_frame(p.gap, along_x * xx + along_w * xw, c);
    return std::array{v.along_v * along_x + v.along_x, v.along_v * along_w};
  }
};

/// Parallel transport: into the frame at x, rotated by gyr[y, -x], and out of the frame at y.
template <class Chart>
struct Transport : MixInBall<Chart, -1> {
  static constexpr RowLayout layout{
      .dots = {{x, x}, {y, y}, {w, w}, {x, w}, {x, z}, {w, z}}, .scalars = 1, .terms = {x, y, z, w}};
  PointGuard guard;

  HORO_HOST_DEVICE auto operator()(const auto& row) const {
    const auto& [xx, yy, ww, xw, xv, wv, c] = row.values;
    const auto p = guard.read<Chart>(xx, row);
    const auto q = guard.read<Chart>(yy, row);
    const auto u = Chart::to_frame(p.gap, xv, c);
    const auto pu = p.scale * (u.along_v * xv + u.along_x * xx);
    const auto wu = u.along_v * wv + u.along_x * xw;
    const auto qq = q.scale * q.scale * yy;
    const auto qu = pu - wu;
    const auto qw = p.scale * xw - ww;
    // The gyration's w is q - p, the negative of ours.
    const ball::Gyration turn(q.gap, p.gap, {qq, ww, qu, -pu, -wu}, c);
    const auto v = Chart::from_frame(q.gap, (qu + turn.along_a * qq - turn.along_w * qw) / q.scale, c);
    return std::array{v.along_v * u.along_x, v.along_v * turn.along_a * q.scale + v.along_x,
                      v.along_v * u.along_v, -v.along_v * turn.along_w};
  }
};

template <class Chart>
struct Gyration : MixInBall<Chart, 1> {
  static constexpr RowLayout layout{
      .dots = {{x, x}, {y, y}, {w, w}, {x, z}, {y, z}, {w, z}}, .scalars = 1, .terms = {z, x, w}};
  PointGuard guard;

  HORO_HOST_DEVICE auto operator()(const auto& row) const {
    const auto& [xx, yy, ww, xv, yv, wv, c] = row.values;
    const auto p = guard.read<Chart>(xx, row);
    const auto q = guard.read<Chart>(yy, row);
    const ball::Gyration turn(p.gap, q.gap, {p.scale * p.scale * xx, ww, p.scale * xv, q.scale * yv, wv}, c);
    return std::array{decltype(turn.along_w)(1.0), turn.along_a * p.scale, turn.along_w};
  }
};

/// On the hyperboloid a geodesic is a weighted sum of its ends, so no intermediate point lies far out.
template <class Chart>
struct Geodesic {
  static constexpr RowLayout layout{.dots = {{x, x}, {y, y}, {w, w}}, .scalars = 3, .terms = {w}};
  PointGuard guard;

  HORO_HOST_DEVICE auto mix(const auto& row) const {
    const auto& [xx, yy, ww, t, squared_distance, c] = row.values;
    const auto angle = c * squared_distance;
    const auto whole = ball::sinh_ratio(angle);
    const auto weight = [&](const auto& fraction, const auto& point) {
      return fraction * ball::sinh_ratio(fraction * fraction * angle) / whole * point.scale *
             HyperboloidChart::from_ball(point.gap);
    };
    return std::array{weight(1.0 - t, Chart::read(xx, c)), weight(t, Chart::read(yy, c))};
  }
  HORO_HOST_DEVICE auto operator()(const auto& row) const {
    const auto end = guard.read<HyperboloidChart>(row.values[2], row);
    return std::array{end.scale * guard.write<Chart>(end.gap, row)};
  }
};

template <bool Squared>
HORO_HOST_DEVICE auto distance_of(const auto& spread, const auto& c) {
  if constexpr (Squared) {
    return std::array{ball::squared_distance(spread, c)};
  } else {
    return std::array{ball::distance(spread, c)};
  }
}

template <class Chart, bool Squared>
struct Distance : MixInBall<Chart, -1> {
  static constexpr RowLayout layout{.dots = {{x, x}, {y, y}, {w, w}}, .scalars = 1, .terms = {}};
  PointGuard guard;

  HORO_HOST_DEVICE auto operator()(const auto& row) const {
    const auto& [xx, yy, ww, c] = row.values;
    const auto gaps = guard.read<Chart>(xx, row).gap * guard.read<Chart>(yy, row).gap;
    return distance_of<Squared>(ww / gaps, c);
  }
};

template <bool Squared>
struct PairDistance {
  static constexpr RowLayout layout{.dots = {}, .scalars = 4, .terms = {}};

  HORO_HOST_DEVICE auto operator()(const auto& row) const {
    const auto& [ww, p_gap, q_gap, c] = row.values;
    return distance_of<Squared>(ww / (p_gap * q_gap), c);
  }
};

/// Ganea et al. 2018, with -p ⊕ q written out, for a point q and the hyperplane through p with normal a.
struct HyperplaneLogit {
  static constexpr RowLayout layout{.dots = {}, .scalars = 7, .terms = {}};

  /// The logit as it is in flat space, and sinh² of √c times the distance.
  HORO_HOST_DEVICE static auto measure(const auto& row) {
    const auto& [ww, qa, pa, aa, p_gap, q_gap, c] = row.values;
    const auto height = 2.0 * (p_gap * (qa - pa) - c * ww * pa) / (p_gap * q_gap);
    return std::array{height, select(aa > 0.0, c * height * height / aa, 0.0)};
  }
  HORO_HOST_DEVICE auto operator()(const auto& row) const {
    const auto [height, square] = measure(row);
    return std::array{height * ball::asinh_ratio(square)};
  }
};

template <class Chart, bool IntoFrame>
struct ChangeFrame {
  static constexpr RowLayout layout{.dots = {{x, x}, {x, y}}, .scalars = 1, .terms = {y, x}};
  PointGuard guard;

  HORO_HOST_DEVICE auto operator()(const auto& row) const {
    const auto& [xx, xv, c] = row.values;
    const auto gap = guard.read<Chart>(xx, row).gap;
    const auto change = IntoFrame ? Chart::to_frame(gap, xv, c) : Chart::from_frame(gap, xv, c);
    return std::array{change.along_v, change.along_x};
  }
};

template <class Chart>
struct Gap {
  static constexpr RowLayout layout{.dots = {{x, x}}, .scalars = 1, .terms = {}};
  PointGuard guard;

  HORO_HOST_DEVICE auto operator()(const auto& row) const {
    return std::array{guard.read<Chart>(row.values[0], row).gap};
  }
};

template <class From, class To>
struct Convert {
  static constexpr RowLayout layout{.dots = {{x, x}}, .scalars = 1, .terms = {x}};
  PointGuard guard;

  HORO_HOST_DEVICE auto operator()(const auto& row) const {
    const auto p = guard.read<From>(row.values[0], row);
    return std::array{p.scale * guard.write<To>(p.gap, row)};
  }
};

/// The midpoint, from the mean x of ball coordinates under weights times 2 / gap, the total of those, and the
/// weighted sum of squares about x. Normalising the sum on the hyperboloid would lose twice as many digits.
template <class Chart>
struct Midpoint {
  static constexpr RowLayout layout{.dots = {}, .scalars = 3, .terms = {x}};
  PointGuard guard;

  HORO_HOST_DEVICE auto operator()(const auto& row) const {
    const auto& [total, squares, c] = row.values;
    const auto length = sqrt(1.0 + c * total * squares);
    const auto inverse = 1.0 / (total - 1.0 + length);
    return std::array{total * inverse * guard.write<Chart>(2.0 * length * inverse, row)};
  }
};

#ifdef HORO_DEVICE_LAUNCH
/// For poincare.cu and lorentz.cu.
template <class Chart>
using CompileChart = CompileRowFormulas<
    ExpAtOrigin<Chart>, LogAtOrigin<Chart>, ScalarMul<Chart>, Add<Chart>, AddToTangent<Chart>, Exp<Chart>,
    Log<Chart>, Transport<Chart>, Gyration<Chart>, Geodesic<Chart>, Distance<Chart, false>,
    Distance<Chart, true>, ChangeFrame<Chart, false>, ChangeFrame<Chart, true>, Gap<Chart>, Midpoint<Chart>,
    Convert<Chart, KleinChart>, Convert<KleinChart, Chart>, Convert<HyperboloidChart, Chart>>;
#endif

}  // namespace horo::formulas
