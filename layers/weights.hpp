#pragma once

#include <horo/layers/layer.hpp>

// Starting from weights that were trained elsewhere.
namespace horo {

/// Renames the tensors that the pattern `from` matches, as `match_name` does. The first rule that matches
/// applies.
struct WeightRule {
  std::string from;
  /// Each * takes what the one in `from` stood for. If it is empty, the tensors are left out.
  std::string to;
  /// If either is given, a tensor is reshaped and its axes are permuted, in place of the conversion from
  /// PyTorch.
  std::vector<Index> reshape = {};
  std::vector<int> permute = {};
  /// Whether another program's rows are points already, as geoopt's are, and not tangent vectors.
  bool holds_points = false;
};

struct WeightReport {
  /// By the model's names.
  std::vector<std::string> loaded;
  std::vector<std::string> missing;
  /// By the file's names.
  std::vector<std::string> unused;
};

/// Gives a stored tensor the meaning that it needs in a parameter.
using AdaptWeight =
    std::function<Tensor(const Parameter& target, const std::string& stored_name, const Tensor& stored)>;

/// Replaces the tensors of `state` by those of the same name in `source`. `parameters` are those among them
/// that are trained. Another shape is an error, and so is a source that matches nothing.
///
/// If another program wrote the source, PyTorch's conventions are converted: `weight`, `bias` and
/// `running_var` take the layer's own names for them, filters and flattened images get their channels last,
/// and vectors become points.
WeightReport copy_weights(const Archive& source, Archive& state, const std::vector<Parameter>& parameters,
                          const std::vector<WeightRule>& rules, const AdaptWeight& adapt = {});

/// The same from a safetensors file into a layer.
WeightReport load_weights(const Layer& layer, const Path& path, const std::vector<WeightRule>& rules = {});

}  // namespace horo
