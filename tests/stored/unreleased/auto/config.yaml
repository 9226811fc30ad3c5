plugins: []
seed: 0
precision: float32
geometry:
  type: sphere
  k: 0.1
  learn_c: false
data:
  type: table
  path: /tmp/tmp.XpyyefFcvL/table.csv
  label: ~
  labels: ~
  names: ~
  ignore: []
  categories: []
  image: []
  test_path: ~
  test_labels: ~
  package: ~
  format: text
  array: ~
  transpose: ~
  numbers: []
  dates: []
  day_first: ~
  missing: ~
  label_separator: ~
  level_separator: ~
  hierarchy: ~
  validation: 0.1
  test: 0.2
  group: ~
  time: ~
  folds: ~
  fold: ~
  scale: auto
  radius: 2
  separator: ~
  header: ~
  decimal_comma: ~
  comments: ~
model:
  type: classifier
  layers:
    - {type: exp_map}
    - {type: mobius_linear, dim: 4, bias: true}
    - {type: tangent, layers: [{type: relu}, {type: dropout, rate: 0.2}]}
    - {type: mobius_linear, dim: ~, bias: true}
    - {type: mlr, dim: ~}
  dim: 4
  loss:
    type: cross_entropy
    smoothing: 0.05
  class_weights: none
  calibrate: true
  hierarchy_weight: 1
  encode_columns: auto
  bins: 16
  column_penalty: 0.3
  category_dim: 8
optimizer:
  type: adamw
  lr: 0.005
  weight_decay: 0.2
  clip: 0
  curvature_lr: ~
  groups: []
  beta1: 0.9
  beta2: 0.999
  eps: 1e-08
  amsgrad: false
  rate_per_axis: true
train:
  epochs: 2
  batch_size: auto
  average: 0.25
  schedule:
    type: constant
    warmup: 0
  patience: 30
  monitor: ~
  refit: auto
  checkpoint_seconds: 5
  weights: ~
  weight_map: []
  freeze: []
baselines: true
