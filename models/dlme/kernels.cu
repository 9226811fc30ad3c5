#include <horo/framework/ops/row_op.hpp>
#include <horo/models/dlme/kernels.hpp>

namespace horo::kernels {

const CompileRowFormulas<DlmePairLoss> dlme_formulas;
const Compile<ResampleImages> dlme_kernels;

}  // namespace horo::kernels
