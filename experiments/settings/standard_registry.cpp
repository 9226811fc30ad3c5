// The one list of everything that is built in.
#include <horo/experiments/settings/standard_registry.hpp>
#include <horo/framework/data/counts/count_dataset.hpp>
#include <horo/framework/data/graphs/graph_source.hpp>
#include <horo/framework/data/graphs/metric_dataset.hpp>
#include <horo/framework/data/synthetic/generated_tables.hpp>
#include <horo/framework/data/tables/point_dataset.hpp>
#include <horo/framework/data/tables/table_source.hpp>
#include <horo/framework/data/text/text_source.hpp>
#include <horo/framework/geometry/geometry_kind.hpp>
#include <horo/layers/branches.hpp>
#include <horo/layers/euclidean/activation.hpp>
#include <horo/layers/euclidean/batch_norm.hpp>
#include <horo/layers/euclidean/columns.hpp>
#include <horo/layers/euclidean/convolution.hpp>
#include <horo/layers/euclidean/coupling_flow.hpp>
#include <horo/layers/euclidean/dropout.hpp>
#include <horo/layers/euclidean/feature_clip.hpp>
#include <horo/layers/euclidean/linear.hpp>
#include <horo/layers/manifold/busemann.hpp>
#include <horo/layers/manifold/embedding_table.hpp>
#include <horo/layers/manifold/graph_convolution.hpp>
#include <horo/layers/manifold/gyro_batch_norm.hpp>
#include <horo/layers/manifold/gyroplanes.hpp>
#include <horo/layers/manifold/hyperbolic_convolution.hpp>
#include <horo/layers/manifold/layer_norm.hpp>
#include <horo/layers/manifold/logistic_regression.hpp>
#include <horo/layers/manifold/lorentz_linear.hpp>
#include <horo/layers/manifold/maps.hpp>
#include <horo/layers/manifold/mobius_linear.hpp>
#include <horo/layers/manifold/prototype_scores.hpp>
#include <horo/layers/manifold/tangent.hpp>
#include <horo/layers/sequence/attention.hpp>
#include <horo/layers/sequence/recurrent.hpp>
#include <horo/layers/sequence/sequences.hpp>
#include <horo/layers/sequence/transformer.hpp>
#include <horo/layers/sequential.hpp>
#include <horo/models/cells/cells.hpp>
#include <horo/models/common/class_loss.hpp>
#include <horo/models/cones/cones.hpp>
#include <horo/models/density/density_model.hpp>
#include <horo/models/distances/distances.hpp>
#include <horo/models/dlme/dlme.hpp>
#include <horo/models/embedding/embedding.hpp>
#include <horo/models/embedding/walks/walk_embedding.hpp>
#include <horo/models/graph/graph_model.hpp>
#include <horo/models/maps/neighbour_map.hpp>
#include <horo/models/pairs/pair_loss.hpp>
#include <horo/models/prediction/table_predictor.hpp>
#include <horo/models/prediction/text_classifier.hpp>
#include <horo/models/taxonomy/taxonomy.hpp>
#include <horo/models/vae/latent_family.hpp>
#include <horo/models/vae/vae.hpp>
#include <horo/optim/adam.hpp>
#include <horo/optim/schedule.hpp>
#include <horo/optim/sgd.hpp>

namespace horo {

void register_models(Registry& registry) {
  register_geometries(registry);
  register_class_losses(registry);
  register_pair_losses(registry);
  register_latent_families(registry);
  register_table_predictors(registry);
  register_text_classifier(registry);
  register_embedding(registry);
  register_walk_embedding(registry);
  register_cones(registry);
  register_distances(registry);
  register_taxonomy(registry);
  register_mixture(registry);
  register_flow(registry);
  register_vae(registry);
  register_cells(registry);
  register_dlme(registry);
  register_neighbour_map(registry);
  register_graph_model(registry);
}

void register_data_sources(Registry& registry) {
  register_table_source(registry);
  register_point_source(registry);
  register_generated_tables(registry);
  register_count_sources(registry);
  register_text_sources(registry);
  register_graph_sources(registry);
  register_typed_network(registry);
  register_metric_source(registry);
  register_attributed_graph(registry);
  register_attributed_hierarchy(registry);
}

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
  register_layer_norm(registry);
  register_busemann(registry);
  register_hyperbolic_convolution(registry);
  register_sequences(registry);
  register_recurrent(registry);
  register_attention(registry);
  register_transformer(registry);
  register_column_layers(registry);
  register_prototype_scores(registry);
}

Registry standard_registry() {
  Registry registry;
  register_models(registry);
  register_data_sources(registry);
  register_layers(registry);
  register_adam(registry);
  register_sgd(registry);
  register_schedules(registry);
  registry.allow_replacing_newer_entries();
  return registry;
}

}  // namespace horo
