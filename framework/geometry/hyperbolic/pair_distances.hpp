#pragma once

#include <horo/framework/tensor/tensor.hpp>

namespace horo {

/// Internal: hyperbolic distances, or their squares, from |p - q|² of ball coordinates, [n, m], and the gaps
/// of the same points, [n] and [m]. It is the CPU's fast form of formulas::PairDistance, for a fixed c.
Tensor distances_of_pairs(const Tensor& squares, const Tensor& row_gaps, const Tensor& column_gaps, double c,
                          bool squared);

/// Its plain version, in double precision. It also takes leading axes, and is differentiable in c.
Tensor distances_by_formula(const Tensor& squares, const Tensor& row_gaps, const Tensor& column_gaps,
                            const Tensor& c, bool squared);

}  // namespace horo
