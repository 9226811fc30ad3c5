#pragma once

#include <horo/framework/ops/row_formula.hpp>

namespace horo {

/// Internal: the plain version of `apply_row_formula`, by ordinary ops, which gives it second derivatives.
/// `arguments` are the vectors and then the scalars, and `rows` is the shape that they broadcast to.
Tensor composed_row_op(const std::string& op, const std::shared_ptr<const RowFormula>& formula,
                       const std::vector<Tensor>& arguments, const Shape& rows);

}  // namespace horo
