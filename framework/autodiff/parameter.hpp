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
  /// The buffers of the network that it comes from, such as running statistics, so that they are saved with
  /// it.
  std::shared_ptr<const std::vector<Parameter>> buffers = nullptr;
  /// Set if its last axis runs over the pixels of an image. PyTorch orders those by channel first.
  Index image_channels = 0;
};

/// Throws if two different tensors have one name, under which only one of them could be saved.
void require_distinct_names(const std::vector<Parameter>& parameters);

/// The positions of the parameters that a name or a pattern such as `layers.*.bias` matches. Throws, naming
/// `where`, if there are none.
std::vector<Index> find_parameters(const std::vector<Parameter>& parameters, std::string_view pattern,
                                   std::string_view where);
/// Freezes the parameters that match, and returns the others, for an optimizer.
std::vector<Parameter> freeze(std::vector<Parameter> parameters, const std::vector<std::string>& patterns,
                              std::string_view where = "freeze");

/// Throws unless a parameter of this shape fits in memory along with the copies that training always keeps:
/// its gradient, and its best and latest states. Call it before any work.
inline void require_memory_to_train(const std::string& where, const Shape& shape, DType dtype) {
  constexpr double copies = 4;
  require_memory(where + ": training a parameter of shape " + to_string(shape),
                 copies * static_cast<double>(shape.size()) * static_cast<double>(size_of(dtype)));
}

}  // namespace horo
