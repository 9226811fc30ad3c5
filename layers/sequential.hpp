#pragma once

#include <horo/layers/layer.hpp>

namespace horo {

/// A sequence of layers. Each is built for the output of the one before, so a mismatch is found at once.
class Sequential : public Layer {
 public:
  explicit Sequential(const LayerContext& context) : Layer(context), context_(context) {}
  /// From a checked list of layer settings.
  Sequential(const LayerContext& context, const std::vector<Options>& layers);

  /// Appends LayerType(context, arguments...).
  template <class LayerType, class... Arguments>
  Sequential& add(Arguments&&... arguments) {
    return append(position_name(), [&](const LayerContext& context) -> std::unique_ptr<Layer> {
      return std::make_unique<LayerType>(context, std::forward<Arguments>(arguments)...);
    });
  }
  Sequential& add(const Options& layer);

  Tensor forward(const Tensor& x, const Pass& pass) override { return forward_through(size(), x, pass); }
  /// Runs the first `count` layers alone.
  Tensor forward_through(Index count, const Tensor& x, const Pass& pass);
  bool gives_scores() const override { return !steps_.empty() && steps_.back().layer->gives_scores(); }
  Index size() const { return std::ssize(steps_); }
  const Layer& back() const { return *steps_.at(steps_.size() - 1).layer; }

 private:
  struct Step {
    Layer* layer;
    /// The same layer if it is a TangentLayer; otherwise null.
    TangentLayer* on_tangents;
    std::string where;
  };
  std::string position_name() const { return "layer " + std::to_string(size()); }
  Sequential& append(std::string where,
                     const std::function<std::unique_ptr<Layer>(const LayerContext&)>& make);

  LayerContext context_;
  std::vector<Step> steps_;
};

/// Adds the inner layers of a container layer:
/// `[](Sequential& inner) { inner.add<Activation>(relu); }`.
using AddLayers = std::function<void(Sequential&)>;
/// An AddLayers that adds the list of layers at `key`.
AddLayers layers_at(const Options& options, std::string_view key);
/// Builds inner layers for vectors of dimension `input`. They must give plain vectors.
std::unique_ptr<Sequential> layers_on_vectors(const LayerContext& context, Index input, const AddLayers& add);

/// The option `layers`.
Option layers_option(std::string help);

/// Part of `standard_registry`.
void register_sequential(Registry& registry);

}  // namespace horo
