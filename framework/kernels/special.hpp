#pragma once

namespace horo::kernels {

/// The regularised incomplete beta function: the chance that a Beta(a, b) variable is at most x.
double incomplete_beta(double a, double b, double x);

/// The x at which that is `probability`.
double inverse_incomplete_beta(double a, double b, double probability);

}  // namespace horo::kernels
