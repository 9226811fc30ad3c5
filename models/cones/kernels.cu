#include <horo/framework/device/compile.hpp>
#include <horo/framework/ops/row_op.hpp>
#include <horo/models/cones/cone_kernel.hpp>

namespace horo::kernels {

const Compile<DescendCones> cone_kernels;
const CompileRowFormulas<cones::Energy> cone_formulas;

}  // namespace horo::kernels
