#include <horo/framework/device/compile.hpp>
#include <horo/framework/device/copy_kernel.hpp>
#include <horo/framework/tensor/kernels.hpp>

namespace horo::kernels {

const CompileFloating<Fill, AddTo, ScatterRows, FindLargestMagnitude, CheckRange> floating_tensor_kernels;
const Compile<CopyWords, Fill<Index>, Fill<bool>, ScatterRows<Index>, ScatterRows<bool>> other_tensor_kernels;

}  // namespace horo::kernels
