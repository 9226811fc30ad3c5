#pragma once

#include <horo/framework/core/index.hpp>

namespace horo::kernels {

/// The eigenvalues of a symmetric matrix [size, size], largest first, and its unit eigenvectors as rows.
void symmetric_eigen(const double* matrix, Index size, double* values, double* vectors);

}  // namespace horo::kernels
