#include <horo/framework/device/compile.hpp>
#include <horo/models/cells/kernels.hpp>

namespace horo::kernels {

const Compile<CountTerms<float>, CountTerms<double>> count_kernels;

}  // namespace horo::kernels
