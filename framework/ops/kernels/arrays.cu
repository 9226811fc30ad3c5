#include <horo/framework/device/compile.hpp>
#include <horo/framework/ops/kernels/images.hpp>
#include <horo/framework/ops/kernels/moves.hpp>
#include <horo/framework/ops/kernels/products.hpp>
#include <horo/framework/ops/kernels/reductions.hpp>

namespace horo::kernels {
namespace {

template <template <class> class... Kernels>
using CompileAll = Compile<Kernels<float>..., Kernels<double>..., Kernels<Index>..., Kernels<bool>...>;

const CompileAll<CopyStrided, CopyRuns, GatherRows, PickAlong, ArgMax> of_any_type;
const CompileFloating<ArgMaxTogether, PlaceAlong, RunningSums, SoftmaxLoss, LogisticLoss, PairwiseSquares,
                      PairwiseGradient, SparseProduct, CutPatches, AddUpPatches, PoolImages, PoolGradient>
    floating;
const Compile<RunningSums<Index>, SumPieces<float, float>, SumPieces<float, double>, SumPieces<double, float>,
              SumPieces<double, double>>
    sums;

}  // namespace
}  // namespace horo::kernels
