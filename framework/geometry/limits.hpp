#pragma once

#include <cmath>

#include <horo/framework/core/device.hpp>
#include <horo/framework/tensor/dtype.hpp>

// Every numerical limit of the geometry, with its reason. A point's gap is 1 - c|p|² for its ball
// coordinates p. It falls like 4·exp(-√c·radius), and relative errors grow like (machine epsilon) / gap.
namespace horo::limits {

/// Results with a smaller gap are clamped to this one, and counted. It is a few hundred rounding errors wide,
/// so a point there is strictly inside and its gap still has two digits. The hyperboloid could store points
/// further out, but resolves directions no better, so it has the same limit and the two models agree.
constexpr double smallest_gap(DType dtype) { return dtype == DType::float32 ? 2e-5 : 1e-13; }

/// √c times the distance from the origin of a point with this gap: 12.2 and 31.3 at the smallest gaps.
HORO_HOST_DEVICE inline double scaled_radius(double gap) { return 2 * std::asinh(std::sqrt(1 / gap - 1)); }
/// Its inverse.
inline double gap_at(double scaled_radius) { return 2 / (1 + std::cosh(scaled_radius)); }

/// Half-lengths √c|v|/2 are capped at this before sinh is taken, so that it cannot overflow. Even from the
/// far side of the ball, such a step ends past the smallest gap, so the cap changes no result.
inline constexpr double longest_half_step = 100;

/// √c times a length is capped at this before its sinh or cosh is stored. That is past the smallest gap of
/// float64, and the square of the result still fits float32.
inline constexpr double longest_stored_angle = 32;

/// Vectors with a larger entry are shortened before their squares are summed, which could overflow in
/// float32. They are far past `longest_half_step` at any allowed curvature.
inline constexpr double largest_entry = 1e15;

/// When t² is below this, sinh(t)/t and asinh(t)/t come from series: the closed forms of their derivatives
/// would lose more than two digits.
inline constexpr double series_below = 1e-2;

/// Below this, 1 - c|k|² of Klein coordinates is rounding error. That is at √c·radius = 16.8.
inline constexpr double smallest_klein_gap = 1e-14;

/// In positive curvature the gap grows without bound towards the pole, which is the point opposite the
/// origin. A result with a larger gap moves back to this one, by less than 1e-11 of the sphere's radius, so
/// that its square fits float32.
inline constexpr double largest_gap = 1e24;

/// Where cos² of an angle is found as 1 - sin², less than this is rounding error, and has no gradient.
constexpr double least_squared_cosine(DType dtype) { return dtype == DType::float32 ? 2e-7 : 1e-15; }

/// Outside this range, squared coordinates leave the range of float32.
inline constexpr double smallest_curvature = 1e-12;
inline constexpr double largest_curvature = 1e12;

/// A learned curvature stays in this range. At the low end space is flat for any practical purpose, and at
/// the high end all that float32 can hold lies within 1.2 of the origin.
inline constexpr double smallest_learned_curvature = 1e-4;
inline constexpr double largest_learned_curvature = 1e2;

}  // namespace horo::limits
