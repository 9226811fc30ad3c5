#include <horo/framework/device/compile.hpp>
#include <horo/optim/kernels.hpp>

namespace horo::kernels {

const CompileFloating<AdamOnElements, AdamOnPoints, SgdOnElements> optimizer_rules;
const Compile<MoveCurvature> curvature_rule;

}  // namespace horo::kernels
