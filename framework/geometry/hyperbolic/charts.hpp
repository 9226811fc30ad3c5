#pragma once

#include <horo/framework/geometry/hyperbolic/ball_maths.hpp>
#include <horo/framework/geometry/manifold.hpp>

// The models of hyperbolic space differ only by a factor along each ray. A chart gives that factor, so one
// set of formulas serves them all.
//
//   read(xx, c)      the stored row x as ball coordinates, with its gap
//   from_ball(gap)   the factor from ball coordinates back to stored ones
//   to_frame, from_frame(gap, xv, c)   a tangent vector v at x becomes along_v·v + along_x·x
namespace horo {

template <class T>
struct FrameChange {
  T along_v;
  T along_x;
};

struct BallChart {
  static constexpr Coordinates coordinates = Coordinates::ball;
  /// The Riemannian length of a unit coordinate vector at the origin.
  static constexpr double origin_scale = 2;

  template <class T>
  HORO_HOST_DEVICE static ball::Scaled<double, T> read(const T& xx, const T& c) {
    return {1.0, ball::gap_of(xx, c)};
  }
  HORO_HOST_DEVICE static double from_ball(const auto& /*gap*/) { return 1.0; }

  template <class T>
  HORO_HOST_DEVICE static FrameChange<T> to_frame(const T& gap, const T& /*xv*/, const T& /*c*/) {
    return {2.0 / gap, 0.0};
  }
  template <class T>
  HORO_HOST_DEVICE static FrameChange<T> from_frame(const T& gap, const T& /*xv*/, const T& /*c*/) {
    return {gap * 0.5, 0.0};
  }
};

/// The spatial entries of the hyperboloid. Here the gap is 2 / (1 + √c·x₀), which does not cancel.
struct HyperboloidChart {
  static constexpr Coordinates coordinates = Coordinates::hyperboloid;
  static constexpr double origin_scale = 1;

  template <class T>
  HORO_HOST_DEVICE static ball::Scaled<T> read(const T& xx, const T& c) {
    const T scale = 1.0 / (1.0 + sqrt(1.0 + c * xx));
    return {scale, 2.0 * scale};
  }
  HORO_HOST_DEVICE static auto from_ball(const auto& gap) { return 2.0 / gap; }

  template <class T>
  HORO_HOST_DEVICE static FrameChange<T> to_frame(const T& gap, const T& xv, const T& c) {
    return {1.0, -c * xv * gap * gap / (4.0 - 2.0 * gap)};
  }
  template <class T>
  HORO_HOST_DEVICE static FrameChange<T> from_frame(const T& gap, const T& xv, const T& c) {
    return {1.0, c * xv * gap * 0.5};
  }
};

/// For conversion only.
struct KleinChart {
  static constexpr Coordinates coordinates = Coordinates::klein;

  template <class T>
  HORO_HOST_DEVICE static ball::Scaled<T> read(const T& xx, const T& c) {
    const T own_gap = ball::gap_of(xx, c);
    const T root = sqrt(select(own_gap < 0.0, 0.0, own_gap));
    const T scale = 1.0 / (1.0 + root);
    return {scale, 2.0 * root * scale};
  }
  HORO_HOST_DEVICE static auto from_ball(const auto& gap) { return 2.0 / (2.0 - gap); }
};

}  // namespace horo
