#include <horo/framework/geometry/hyperbolic/formulas.hpp>

namespace horo::formulas {

const CompileChart<BallChart> ball_formulas;

}  // namespace horo::formulas
