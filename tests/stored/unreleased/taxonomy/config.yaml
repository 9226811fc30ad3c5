plugins: []
seed: 0
precision: float32
geometry:
  type: poincare
  c: 1
  learn_c: false
data:
  type: attributed_hierarchy
  path: /tmp/tmp.CtfokDWqCF/tree.csv
  format: edges
  array: ~
  from: ~
  to: ~
  weight: ~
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
  display_names: ~
  reverse: false
  root: ~
  features: /tmp/tmp.CtfokDWqCF/table.csv
  feature_format:
    format: auto
    array: ~
    transpose: ~
    separator: ~
    header: ~
    decimal_comma: ~
    comments: ~
  names: ~
  ignore: []
  categories: []
  numbers: []
  dates: []
  day_first: ~
  missing: ~
  holdout: 0.1
  validation: ~
  scale: auto
  radius: 2
model:
  type: taxonomy
  dim: 2
  layers:
    - {type: dropout, rate: 0.3}
    - {type: linear, dim: ~, bias: true}
    - {type: exp_map}
  temperature: 0.1
  width: 2
optimizer:
  type: adamw
  lr: 0.01
  weight_decay: 0.05
  clip: 0
  curvature_lr: ~
  groups:
    - {match: encoder, lr: 0.2x, weight_decay: ~}
  beta1: 0.9
  beta2: 0.999
  eps: 1e-08
  amsgrad: false
  rate_per_axis: false
train:
  epochs: 2
  batch_size: 64
  average: 0
  schedule:
    type: constant
    warmup: 0
  patience: 0
  monitor: last
  refit: never
  checkpoint_seconds: 5
  weights: ~
  weight_map: []
  freeze: []
baselines: true
