#pragma once

#include <horo/framework/ops/row_formula.hpp>

// Internal: the row formulas of a product's flat factor. Like those of curved factors, they take c.
namespace horo::formulas {

template <Row... Terms>
struct SumOfRows {
  static constexpr RowLayout layout{.dots = {}, .scalars = 1, .terms = {Terms...}};

  HORO_HOST_DEVICE auto operator()(const auto& row) const {
    std::array<std::decay_t<decltype(row.values[0])>, sizeof...(Terms)> ones;
    for (auto& one : ones) one = 1.0;
    return ones;
  }
};

struct SquaredOffset {
  static constexpr RowLayout layout{.dots = {{Row::w, Row::w}}, .scalars = 1};

  HORO_HOST_DEVICE static std::array<double, 2> mix(const auto& /*row*/) { return {1, -1}; }
  HORO_HOST_DEVICE auto operator()(const auto& row) const { return std::array{row.values[0]}; }
};

}  // namespace horo::formulas
