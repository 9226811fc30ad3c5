#include <horo/framework/geometry/euclidean_formulas.hpp>
#include <horo/framework/ops/row_op.hpp>

namespace horo::formulas {

const CompileRowFormulas<SumOfRows<Row::x>, SumOfRows<Row::y>, SumOfRows<Row::z>, SumOfRows<Row::x, Row::y>,
                         SquaredOffset>
    euclidean_formulas;

}  // namespace horo::formulas
