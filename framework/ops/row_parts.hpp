#pragma once

#include <horo/framework/ops/row_formula.hpp>

namespace horo {

/// Internal: a formula for some adjacent columns, with the one scalar that it takes.
struct RowPart {
  std::shared_ptr<const RowFormula> formula;
  Tensor scalar;
  Index width = 0;
};

/// One op that runs each formula on its own columns of `vectors`. Results that are rows are joined, and
/// numbers are added.
Tensor apply_row_parts(std::string_view op, std::span<const RowPart> parts,
                       std::initializer_list<Tensor> vectors);

}  // namespace horo
