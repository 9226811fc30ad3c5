# The headers that are installed. A header that is not listed here is internal, and may change in any release.

# The documented interface. horo.hpp and more_layers.hpp include all of these.
set(horo_api_headers
  experiments/cli/command_line
  experiments/compare/comparison experiments/compare/execution experiments/compare/plan
  experiments/runs/link_query experiments/runs/query experiments/runs/run_folder experiments/runs/run_result
  experiments/session/input experiments/session/run experiments/session/saved_run experiments/session/session
  experiments/settings/experiment experiments/settings/plugin experiments/settings/standard_registry
  experiments/training/built_model experiments/training/observer

  models/baseline models/data_parallel models/epoch models/fitted_link_model models/model models/picture
  models/common/batches models/common/class_loss models/common/network_model models/common/table_model
  models/pairs/pair_loss
  models/vae/latent models/vae/latent_family models/vae/likelihood

  layers/branches layers/layer layers/layer_check layers/sequential
  layers/euclidean/activation layers/euclidean/batch_norm layers/euclidean/convolution
  layers/euclidean/coupling_flow layers/euclidean/dropout layers/euclidean/feature_clip layers/euclidean/linear
  layers/manifold/embedding_table layers/manifold/graph_convolution layers/manifold/gyro_batch_norm
  layers/manifold/gyroplanes layers/manifold/logistic_regression layers/manifold/lorentz_linear
  layers/manifold/maps layers/manifold/mobius_linear layers/manifold/tangent
  layers/manifold/busemann layers/manifold/hyperbolic_convolution layers/manifold/layer_norm layers/manifold/means
  layers/euclidean/columns layers/manifold/prototype_scores
  layers/sequence/attention layers/sequence/recurrent layers/sequence/sequences layers/sequence/transformer layers/weights

  optim/adam optim/optimizer optim/schedule optim/sgd

  framework/autodiff/gradient_check framework/autodiff/parameter framework/autodiff/tape
  framework/config/config framework/config/option framework/config/options framework/config/registry
  framework/core/error framework/core/index framework/core/log framework/core/parallel framework/core/random
  framework/core/text framework/core/device framework/device/steps
  framework/data/annotated_matrix
  framework/data/dataset framework/data/embedding_file framework/data/frame framework/data/image_shape framework/data/split
  framework/data/graphs/attributed_graph framework/data/graphs/graph_dataset
  framework/data/features/feature_matrix framework/data/features/scaler framework/data/tables/table_dataset
  framework/data/tables/table_schema
  framework/distributions/bergman framework/distributions/distribution framework/distributions/fitting
  framework/distributions/mixture framework/distributions/moebius framework/distributions/normal
  framework/geometry/ability framework/geometry/geometry_kind framework/geometry/health
  framework/geometry/isometry framework/geometry/manifold
  framework/geometry/manifold_axioms framework/geometry/geometries framework/distributions/spherical_cauchy
  framework/geometry/hyperbolic/bergman_ball framework/geometry/hyperbolic/trigonometry
  framework/graph/adjacency framework/graph/edge_list framework/graph/named_graph framework/graph/node_names
  framework/graph/node_types
  framework/io/archive framework/io/files framework/io/text/table_writer
  framework/metrics/classification framework/metrics/metrics
  framework/ops/arithmetic framework/ops/elementwise framework/ops/images framework/ops/losses framework/ops/map
  framework/ops/ops framework/ops/products framework/ops/reduction framework/ops/row_op framework/ops/shape
  framework/ops/softmax framework/ops/sparse framework/ops/comparison framework/ops/derivatives framework/ops/indexing
  framework/ops/linear_algebra
  framework/tensor/dtype framework/tensor/shape framework/tensor/tensor)

# Installed because those include them, or because release 0.1.0 did. The manual leaves them out.
set(horo_support_headers
  compat/names compat/simd_names
  framework/analysis/point_set framework/geometry/directions framework/geometry/geometry_check framework/geometry/layer_scope
  framework/autodiff/dual framework/autodiff/lanes framework/autodiff/nested_dual
  framework/backend/cpu/simd framework/backend/cpu/simd_math framework/backend/cpu/vector_math
  framework/data/graphs/edge_list_file framework/data/graphs/graded_pairs framework/data/graphs/wordnet
  framework/data/columns/word_column framework/data/tables/table_file framework/formats/file_format
  framework/geometry/limits framework/geometry/hyperbolic/point_table
  framework/io/text/columns framework/io/text/records
  framework/ops/fused framework/ops/row_formula
  # These give a plugin's row formulas their kernels.
  framework/tensor/exact_mix framework/backend/vectors framework/device/atomics framework/device/backend
  framework/device/compile framework/device/team framework/device/cuda/launch framework/ops/row_arguments
  framework/ops/row_kernels framework/tensor/strides)
