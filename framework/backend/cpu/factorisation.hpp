#pragma once

#include <horo/framework/core/index.hpp>

// Matrices are row-major. Each function returns whether it succeeded.
namespace horo::kernels {

/// Solves a[size, size] · x = b[size, columns] by LU with partial pivoting. It fails if `a` is singular.
bool solve(const double* a, const double* b, double* x, Index size, Index columns);
/// The lower triangular factor of a[size, size]. It fails unless `a` is positive definite.
bool cholesky(const double* a, double* lower, Index size);

}  // namespace horo::kernels
