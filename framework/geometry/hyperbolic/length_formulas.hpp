#pragma once

#include <horo/framework/geometry/hyperbolic/ball_maths.hpp>
#include <horo/framework/ops/row_formula.hpp>

// Internal: the row formulas of hyperbolic lengths, whose last scalar is c.
namespace horo::formulas {

template <bool IsSine>
struct CurvedFunction {
  static constexpr RowLayout layout{.dots = {}, .scalars = 2, .terms = {}};

  HORO_HOST_DEVICE auto operator()(const auto& row) const {
    constexpr double longest = limits::longest_stored_angle;
    const auto& [given, c] = row.values;
    const auto given_square = c * given * given;
    const auto length = given * select(given_square > longest * longest, longest / sqrt(given_square), 1.0);
    const auto sine = length * ball::sinh_ratio(c * length * length);
    return std::array{IsSine ? sine : sqrt(1.0 + c * sine * sine)};
  }
};

struct DistanceOfSpread {
  static constexpr RowLayout layout{.scalars = 2};
  HORO_HOST_DEVICE auto operator()(const auto& row) const {
    return std::array{ball::distance(row.values[0], row.values[1])};
  }
};

/// The factor from a point's ball coordinates to its log map at the origin, given its spread from the origin.
struct OffsetOfSpread {
  static constexpr RowLayout layout{.scalars = 2};
  HORO_HOST_DEVICE auto operator()(const auto& row) const {
    const auto separation = row.values[0] * row.values[1];
    return std::array{2.0 * ball::asinh_ratio(separation) * sqrt(1.0 + separation)};
  }
};

}  // namespace horo::formulas
