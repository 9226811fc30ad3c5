#include <horo/models/common/network_model.hpp>

namespace horo {

NetworkModel::NetworkModel(Options options, ModelContext context, Index default_dim, Start start)
    : options_(std::move(options)),
      context_(std::move(context)),
      random_(context_.data.seed, "weights"),
      default_dim_(default_dim),
      start_(start) {}

std::vector<Parameter> NetworkModel::parameters() const {
  std::vector<Parameter> all;
  for (const auto& [name, network] : networks_)
    std::ranges::move(network->parameters(name + "."), std::back_inserter(all));
  return all;
}

Archive NetworkModel::save_state() const {
  Archive state;
  for (const auto& [name, network] : networks_) state.put_all(name + ".", network->save());
  return state;
}

void NetworkModel::load_state(const Archive& state) {
  for (const auto& [name, network] : networks_) network->load(state.under(name + "."));
}

LayerContext NetworkModel::layer_context(const Space& input, Index classes) {
  return {.input = input,
          .manifold = context_.manifold,
          .dtype = context_.data.dtype,
          .random = &random_,
          .registry = context_.registry,
          .default_dim = default_dim_,
          .classes = classes,
          .where = options_.where(),
          .start = start_};
}

}  // namespace horo
