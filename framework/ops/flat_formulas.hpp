#pragma once

#include <horo/framework/ops/row_formula.hpp>

// The row formulas of flat vectors.
namespace horo::formulas {

struct InnerProduct {
  static constexpr RowLayout layout{.dots = {{Row::x, Row::y}}};
  HORO_HOST_DEVICE auto operator()(const auto& row) const { return row.values; }
};

struct RowLength {
  static constexpr RowLayout layout{.dots = {{Row::x, Row::x}}};
  HORO_HOST_DEVICE auto operator()(const auto& row) const { return std::array{sqrt(row.values[0])}; }
};

/// Unlike the elementwise sqrt, this has derivative zero at zero, as a distance must.
struct RootOfSquare {
  static constexpr RowLayout layout{.scalars = 1};
  HORO_HOST_DEVICE auto operator()(const auto& row) const { return std::array{sqrt(row.values[0])}; }
};

struct ClipLength {
  static constexpr RowLayout layout{.dots = {{Row::x, Row::x}}, .terms = {Row::x}};
  double radius;

  HORO_HOST_DEVICE auto operator()(const auto& row) const {
    const auto length = sqrt(row.values[0]);
    return std::array{select(length > radius, radius / length, 1.0)};
  }
};

}  // namespace horo::formulas
