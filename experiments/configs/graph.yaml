# Graph convolution that predicts links; on a generated tree with features unless data.path is set.
geometry: {type: poincare, c: 1.0}
data: {type: attributed_graph, tree_nodes: 2000}
model:
  type: graph
  task: links
  dim: 16
  loss: {type: cross_entropy, smoothing: 0.1}
  layers:
    - exp_map
    - graph_conv
    - {type: graph_conv, activation: []}
optimizer: {type: adam, lr: 0.01, weight_decay: 0.001, rate_per_axis: true}
train: {epochs: 1000, patience: 200}
compare:
  tune: {optimizer.lr: [0.3x, 1x, 3x], geometry.c: [0.1x, 1x, 4x]}
  flat: {model.scorer: [distance, inner_product]}
