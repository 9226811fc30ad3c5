#pragma once

#include <horo/framework/geometry/hyperbolic/ball_maths.hpp>
#include <horo/framework/ops/row_formula.hpp>

// The scalar mathematics of cones, for both devices. Hyperbolic cones do not depend on c, so their
// coordinates are those of c = 1.
namespace horo {

/// The cone at a parent's point. A child's energy is negative inside it, and grows with the distance outside.
struct Cone {
  enum class Kind : std::uint8_t {
    /// In flat space, the points with no smaller coordinate (Vendrov et al. 2016).
    order,
    /// In the ball, about the ray from the origin (Ganea, Bécigneul and Hofmann 2018). The size is K.
    entailment,
    /// In the half-space, the shadow of a ball at the point, from a light at infinity (Yu et al. 2024). The
    /// size is the radius.
    umbral,
    /// The shadow of the point, from a light that fills the plane at the height `size`.
    penumbral
  };

  Kind kind;
  double size;

  HORO_HOST_DEVICE bool is_shadow() const { return kind == Kind::umbral || kind == Kind::penumbral; }
  /// Entailment cones exist only this far from the origin.
  HORO_HOST_DEVICE double least_norm() const {
    return 2 * size / (1 + std::sqrt(1 + 4 * size * size)) + 1e-5;
  }
};

}  // namespace horo

namespace horo::inline HORO_SIMD_NAMESPACE::cones {

template <class T>
HORO_HOST_DEVICE T atan2_of(const T& y, const T& x) {
  const Lanes up = value_of(y);
  const Lanes across = value_of(x);
  std::array<double, Lanes::count> angles{};
  for (int lane = 0; lane < Lanes::count; ++lane) angles[lane] = std::atan2(up[lane], across[lane]);
  const Lanes square = up * up + across * across;
  const Lanes inverse = 1.0 / select(square > 0.0, square, 1.0);
  return chain(y, Lanes::load(angles.data()), across * inverse) + chain(x, 0.0, -up * inverse);
}

template <class T>
HORO_HOST_DEVICE T asinh_of(const T& x) {
  return x * ball::asinh_ratio(x * x);
}

template <class T>
HORO_HOST_DEVICE T root_of(const T& square) {
  return sqrt(select(value_of(square) > 0.0, square, T(0.0)));
}

/// The angle at the parent x between its axis and the child y, less the half-aperture. `along` and `across`
/// are the parts of y - x on that axis and off it.
template <class T>
HORO_HOST_DEVICE T entailment_energy(double k, const T& squared_across, const T& norm, const T& along) {
  const T gap = 1.0 - norm * norm;
  const T angle = atan2_of(gap * sqrt(squared_across), gap * along - (along * along + squared_across) * norm);
  return angle - atan2_of(k * gap, root_of(norm * norm - k * k * gap * gap));
}

/// The signed distance from the cone's boundary, for a parent at the height a and a child at h.
template <class T>
HORO_HOST_DEVICE T shadow_energy(const Cone& cone, const T& squared_across, const T& a, const T& h) {
  const T across = sqrt(squared_across);
  const T to_apex = ball::distance((squared_across + (a - h) * (a - h)) / (4.0 * a * h), T(1.0));
  if (cone.kind == Cone::Kind::umbral) {
    const T outside = across - a * std::sinh(cone.size);
    const T reach = a * std::cosh(cone.size);
    return select(outside * outside + h * h <= reach * reach, asinh_of(outside / h) + cone.size, to_apex);
  }
  const T b = root_of((cone.size - a) * (cone.size + a));
  const T q = (a - h) * (a + h) - squared_across;
  return select(value_of(q * b + 2.0 * a * a * across) < 0.0, to_apex,
                asinh_of((2.0 * across * b - q) / (2 * cone.size * h)));
}

/// The energy of a hyperbolic cone, from the three numbers that its function above takes.
struct Energy {
  static constexpr RowLayout layout{.scalars = 3};
  Cone cone;

  template <class T>
  HORO_HOST_DEVICE T of(const T& squared_across, const T& of_parent, const T& of_child) const {
    return cone.is_shadow() ? shadow_energy(cone, squared_across, of_parent, of_child)
                            : entailment_energy(cone.size, squared_across, of_parent, of_child);
  }
  HORO_HOST_DEVICE auto operator()(const auto& row) const {
    return std::array{of(row.values[0], row.values[1], row.values[2])};
  }
};

}  // namespace horo::inline HORO_SIMD_NAMESPACE::cones
