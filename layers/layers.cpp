#include <horo/layers/layers.hpp>

namespace horo {

void register_layers(Registry& registry) {
  register_maps(registry);
  register_mobius_linear(registry);
  register_tangent(registry);
  register_logistic_regression(registry);
  register_gyroplanes(registry);
  register_lorentz_linear(registry);
  register_gyro_batch_norm(registry);
  register_graph_convolution(registry);
  register_embedding_table(registry);
  register_linear(registry);
  register_convolution(registry);
  register_activation(registry);
  register_dropout(registry);
  register_batch_norm(registry);
  register_feature_clip(registry);
  register_sequential(registry);
  register_branches(registry);
}

}  // namespace horo
