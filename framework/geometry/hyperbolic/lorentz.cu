#include <horo/framework/geometry/hyperbolic/formulas.hpp>

namespace horo::formulas {

const CompileChart<HyperboloidChart> hyperboloid_formulas;

}  // namespace horo::formulas
