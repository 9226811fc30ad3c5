#include <horo/framework/geometry/hyperbolic/formulas.hpp>
#include <horo/framework/geometry/hyperbolic/length_formulas.hpp>

namespace horo::formulas {

const CompileRowFormulas<Convert<BallChart, HyperboloidChart>, PairDistance<false>, PairDistance<true>,
                         HyperplaneLogit, CurvedFunction<false>, CurvedFunction<true>, DistanceOfSpread,
                         OffsetOfSpread>
    other_hyperbolic_formulas;

}  // namespace horo::formulas
