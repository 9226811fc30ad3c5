# Graph convolution for networks with hubs and few features, such as airline routes; give it data.path and data.features.
extends: graph
model:
  degree: true
  layers:
    - exp_map
    - {type: graph_conv, dim: 32}
    - {type: graph_conv, activation: []}
optimizer: {lr: 0.03, weight_decay: 0}
