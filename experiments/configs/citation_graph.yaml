# Graph convolution for nodes that are bags of words, as in Cora; give it data.path and data.features.
extends: graph
model:
  dim: 32
  layers:
    - exp_map
    - {type: graph_conv, activation: []}
    - aggregate
    # Without the clip, training tells pairs apart by how many neighbours were averaged.
    - {type: tangent, layers: [{type: clip, radius: 1.5}]}
optimizer: {weight_decay: 0.003}
train: {patience: 60}
