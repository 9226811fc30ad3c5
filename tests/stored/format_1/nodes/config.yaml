plugins: []
seed: 0
precision: float32
geometry:
  type: poincare
  c: 1
  learn_c: false
data:
  type: attributed_graph
  path: /tmp/tmp.ODNSfhlT9f/tree.csv
  from: ~
  to: ~
  weight: ~
  separator: ~
  header: ~
  decimal_comma: ~
  comments: ~
  tree_nodes: ~
  features: /tmp/tmp.ODNSfhlT9f/table.csv
  feature_format:
    separator: ~
    header: ~
    decimal_comma: ~
    comments: ~
  labels: ~
  label: ~
  names: ~
  ignore: []
  categories: []
  holdout: 0.2
  validation: ~
  split: ~
  test_path: ~
  scale: auto
  radius: 2
model:
  type: graph
  task: nodes
  layers:
    - {type: exp_map}
    - {type: graph_conv, dim: ~, activation: [{type: relu}], bias: true}
    - {type: graph_conv, dim: ~, activation: [], bias: true}
  dim: 2
  aggregation: mean
  degree: false
  learned: ~
  hide: 0.3
  negatives: 1
  loss:
    type: cross_entropy
    smoothing: 0.1
optimizer:
  type: adam
  lr: 0.01
  weight_decay: 0.001
  clip: 0
  curvature_lr: ~
  beta1: 0.9
  beta2: 0.999
  eps: 1e-08
  amsgrad: false
  rate_per_axis: true
train:
  epochs: 2
  batch_size: 64
  schedule:
    type: constant
    warmup: 0
  patience: 200
  monitor: ~
  checkpoint_seconds: 5
