plugins: []
seed: 0
precision: float64
geometry:
  type: product
  factors:
    - {type: poincare, dim: 2, c: 1, learn_c: false}
    - {type: sphere, dim: 2, k: 1, learn_c: false}
    - {type: euclidean, dim: 1, c: 1, learn_c: false}
  learn_c: true
data:
  type: metric
  path: /tmp/tmp.XpyyefFcvL/tree.csv
  format: edges
  array: ~
  from: ~
  to: ~
  length: ~
  link: ~
  bipartite: ~
  relation: []
  levels: []
  path_separator: ~
  list_separator: ~
  separator: ~
  header: ~
  decimal_comma: ~
  comments: ~
  matrix: auto
  landmarks: auto
model:
  type: distances
  dim: 5
  steps: 2
  near_weight: 0.01
optimizer:
  type: adam
  lr: 0.8
  weight_decay: 0
  clip: 0
  curvature_lr: 0.2
  groups:
    - {match: log_scale, lr: 0.04x, weight_decay: ~}
  beta1: 0.8
  beta2: 0.9
  eps: 1e-08
  amsgrad: false
  rate_per_axis: false
train:
  epochs: 2
  batch_size: 16
  average: 0
  schedule:
    type: constant
    warmup: 0
  patience: 0
  monitor: ~
  refit: never
  checkpoint_seconds: 5
  weights: ~
  weight_map: []
  freeze: []
baselines: true
