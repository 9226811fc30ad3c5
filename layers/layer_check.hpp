#pragma once

#include <horo/layers/layer.hpp>

namespace horo {

/// What `check_layer` found.
struct LayerCheck {
  struct Finding {
    /// Such as "poincare, points" and "gradients near the boundary".
    std::string setting;
    std::string check;
    bool passed;
    std::string detail;
  };
  std::vector<Finding> findings;
  /// The geometries in which the layer refused to be built, and so was not checked.
  std::vector<std::string> refused_geometries;

  bool passed() const;
  /// One line for each check that failed.
  std::string failures() const;
};

/// Not a multiple of a SIMD width, and different from the other sizes that a check uses.
inline constexpr Index usual_input_dim = 5;

/// Builds a layer for the input and the geometry that the context gives.
using LayerMaker = std::function<std::unique_ptr<Layer>(const LayerContext&)>;

/// Tries a layer in each built-in geometry, with a learned curvature, on vectors, points or images as it
/// takes them: its gradients against finite differences, its outputs, float32, and saving and loading. Throws
/// if it cannot be built at all.
///
///     check_layer([](const LayerContext& context) { return std::make_unique<MyLayer>(context); })
LayerCheck check_layer(const LayerMaker& make, Index input_dim = usual_input_dim);
/// The same in each geometry of a registry, for a registered layer given as YAML:
/// "gate" or "{type: gate, bias: false}".
LayerCheck check_layer(const Registry& registry, const std::string& layer, Index input_dim = usual_input_dim);
LayerCheck check_layer(const Registry& registry, const Options& layer, Index input_dim = usual_input_dim);

}  // namespace horo
