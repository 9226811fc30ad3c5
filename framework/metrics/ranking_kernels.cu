#include <horo/framework/device/compile.hpp>
#include <horo/framework/metrics/ranking_kernels.hpp>

namespace horo::kernels {

const Compile<KeysOfPairs, CountNodesAhead> ranking_kernels;

}  // namespace horo::kernels
