#include <horo/framework/device/compile.hpp>
#include <horo/models/pairs/sampling_kernels.hpp>

namespace horo::kernels {

const Compile<DrawExamples, SuggestNegatives, ImproveNegatives> sampling_kernels;

}  // namespace horo::kernels
