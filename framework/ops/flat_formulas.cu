#include <horo/framework/ops/flat_formulas.hpp>
#include <horo/framework/ops/row_op.hpp>

namespace horo::formulas {

const CompileRowFormulas<InnerProduct, RowLength, RootOfSquare, ClipLength> flat_formulas;

}  // namespace horo::formulas
