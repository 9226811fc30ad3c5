#pragma once

#include <string>

#include <horo/framework/tensor/tensor.hpp>

namespace horo {

/// A tensor that training changes. If its rows are points, `value.manifold()` says so, and an optimizer moves
/// them along geodesics.
struct Parameter {
  std::string name;
  Tensor value;
  /// Set if `value` is this manifold's learned curvature.
  ManifoldPtr curvature_of = nullptr;
};

}  // namespace horo
