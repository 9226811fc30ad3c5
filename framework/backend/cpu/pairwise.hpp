#pragma once

#include <horo/framework/backend/cpu/matrix_product.hpp>

// Every row of one set against every row of another, from the differences themselves: |x|² + |y|² - 2<x,y>
// would cancel for near pairs. The second set comes transposed, so that SIMD runs along its rows.
namespace horo::kernels {

/// out[i, j] = |x[i] - y[j]|², for x[rows, width] and y_transposed[width, columns].
template <class T>
void pairwise_squares(const T* x, const T* y_transposed, T* out, Index rows, Index columns, Index width);

/// The gradient of `pairwise_squares` with respect to x: out[i] = the sum over j of
/// weights[i, j] · 2(x[i] - y[j]).
template <class T>
void pairwise_gradient(const T* x, const T* y_transposed, const T* weights, T* out, Index rows, Index columns,
                       Index width);

/// The same with SIMD along the rows, which is quicker unless they are short. `y` is [columns, width].
template <class T>
void pairwise_gradient_along_rows(const T* x, const T* y, Factor<T> weights, T* out, Index rows,
                                  Index columns, Index width);

}  // namespace horo::kernels
