#pragma once

#include <horo/layers/layer.hpp>
#include <horo/models/model.hpp>

namespace horo {

/// The base of models that are made of networks. It gathers the networks' parameters and state.
class NetworkModel : public Model {
 public:
  std::vector<Parameter> parameters() const override;
  Archive save_state() const override;
  void load_state(const Archive& state) override;

 protected:
  /// Layers that do not set `dim` get `default_dim`.
  NetworkModel(Options options, ModelContext context, Index default_dim, Start start = Start::short_rows);

  template <class Network>
  Network* own(std::string name, std::unique_ptr<Network> network) {
    return static_cast<Network*>(networks_.emplace_back(std::move(name), std::move(network)).second.get());
  }
  /// The context for building a network that takes `input`.
  LayerContext layer_context(const Space& input, Index classes = 0);

  const Options& options() const { return options_; }
  const ModelContext& context() const { return context_; }

 private:
  Options options_;
  ModelContext context_;
  Random random_;
  Index default_dim_;
  Start start_;
  std::vector<std::pair<std::string, std::unique_ptr<Layer>>> networks_;
};

}  // namespace horo
