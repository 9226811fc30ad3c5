#include <horo/framework/distributions/formulas.hpp>
#include <horo/framework/distributions/kernels.hpp>
#include <horo/framework/ops/kernels/elementwise.hpp>
#include <horo/framework/ops/row_op.hpp>

namespace horo::kernels {

const CompileRowFormulas<formulas::EnergyOfSquare, formulas::OffsetOfDraws, formulas::LogExpansion>
    distribution_formulas;
const Compile<MapElements<LogGammaRise, double, 2>, MapElements<GammaDrawDerivative, double, 2>,
              MapElements<KlSeries, double, 2>, DrawNormal<float>, DrawNormal<double>, DrawGamma>
    distribution_kernels;

}  // namespace horo::kernels
