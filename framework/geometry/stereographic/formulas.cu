#include <horo/framework/geometry/stereographic/formulas.hpp>

namespace horo::formulas::signed_c {

const CompileRowFormulas<ExpAtOrigin, LogAtOrigin, Add, LogInFrame, SquaredDistance, AddToTangent, Gyration,
                         PairSquare, HyperplaneLogit, Midpoint, LogExpansion>
    stereographic_formulas;

}  // namespace horo::formulas::signed_c
