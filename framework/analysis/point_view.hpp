#pragma once

#include <cmath>

#include <horo/framework/analysis/point_set.hpp>
#include <horo/framework/tensor/launch.hpp>

namespace horo::kernels {

/// Internal: the table of a PointSet, where the kernels of a launch can read it.
struct PointView {
  const double* rows;
  Index dim, stride;
  Nearness nearness;

  static PointView of(const PointSet& points, Launch& on) {
    const PointTable& table = *points.table();
    return {on.read(table.numbers()), table.dim(), table.stride(), points.nearness()};
  }

  /// For one anchor, it increases with the distance. The explicit fma gives it the same bits in every kernel,
  /// so that equal points tie.
  HORO_HOST_DEVICE double key(Node anchor, Node point) const {
    const double* p = rows + anchor * stride;
    const double* q = rows + point * stride;
    double total = 0;
    if (nearness == Nearness::inner_product) {
      for (Index k = 0; k < dim; ++k) total = std::fma(-p[k], q[k], total);
      return total;
    }
    for (Index k = 0; k < dim; ++k) total = std::fma(p[k] - q[k], p[k] - q[k], total);
    return total / q[dim];
  }
};

}  // namespace horo::kernels
