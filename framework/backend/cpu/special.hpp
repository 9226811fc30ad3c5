#pragma once

#include <functional>

namespace horo::kernels {

/// The regularised incomplete beta function: the probability that a Beta(a, b) variable is at most x.
double incomplete_beta(double a, double b, double x);
/// The x at which that is `probability`.
double inverse_incomplete_beta(double a, double b, double probability);
/// The probability that a Gamma(shape, 1) variable is at most x.
double incomplete_gamma(double shape, double x);

/// The least x from 0 to `high` at which an increasing function reaches `level`, to the last digit.
double first_reaching(const std::function<double(double)>& rising, double level, double high);

/// lnΓ(x + step) - lnΓ(x), or its first or second derivative in x. It stays accurate for large x.
double log_gamma_rise(double x, double step, int derivative = 0);

/// The derivative of a Gamma(shape, 1) draw with respect to the shape, at a fixed quantile
/// (Figurnov et al. 2018).
double gamma_draw_derivative(double shape, double draw);

}  // namespace horo::kernels
