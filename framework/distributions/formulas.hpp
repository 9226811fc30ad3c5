#pragma once

#include <horo/framework/geometry/hyperbolic/ball_maths.hpp>
#include <horo/framework/ops/row_formula.hpp>

// Internal: the row formulas of the distributions.
namespace horo::formulas {

struct EnergyOfSquare {
  static constexpr RowLayout layout{.scalars = 2};
  HORO_HOST_DEVICE auto operator()(const auto& row) const {
    return std::array{2.0 * ball::log_cosh(0.25 * row.values[0] * row.values[1])};
  }
};

/// The offset of the point n / √(c(|n|² + 2G)) of the ball, for which sinh²(√c·distance / 2) = |n|² / 2G.
struct OffsetOfDraws {
  static constexpr RowLayout layout{.dots = {{Row::x, Row::x}}, .scalars = 2, .terms = {Row::x}};
  HORO_HOST_DEVICE auto operator()(const auto& row) const {
    const auto& [nn, gamma, c] = row.values;
    const auto inverse = 0.5 / gamma;
    return std::array{2.0 * ball::asinh_ratio(nn * inverse) * sqrt(inverse / c)};
  }
};

struct LogExpansion {
  static constexpr RowLayout layout{.dots = {{Row::x, Row::x}}, .scalars = 1};
  double across;
  HORO_HOST_DEVICE auto operator()(const auto& row) const {
    return std::array{across * ball::log_sinh_ratio(row.values[0] * row.values[1])};
  }
};

}  // namespace horo::formulas
