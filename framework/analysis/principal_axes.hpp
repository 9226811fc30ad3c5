#pragma once

#include <horo/framework/tensor/tensor.hpp>

namespace horo {

struct PrincipalAxes {
  /// Orthonormal rows, [count, d], the most important first.
  Tensor axes;
  /// The fraction of the rows' squared length that lies along them.
  double variance_kept;
};

/// The `count` leading principal axes of `rows`[n, d], which are not centred here. They are exact up to 64
/// dimensions, and beyond that come from subspace iteration (Halko, Martinsson and Tropp 2011).
PrincipalAxes principal_axes(const Tensor& rows, Index count);

}  // namespace horo
