plugins: []
seed: 0
precision: float32
geometry:
  type: poincare
  c: 1
  learn_c: false
data:
  type: points
  path: /tmp/tmp.ODNSfhlT9f/points.csv
  label: ~
  labels: ~
  names: ~
  ignore: []
  categories: []
  image: []
  test_path: ~
  test_labels: ~
  package: ~
  coordinates: auto
  generate: ~
  rows: 20000
  validation: 0.1
  test: 0.1
  separator: ~
  header: ~
  decimal_comma: ~
  comments: ~
model:
  type: flow
  couplings: 2
  layers:
    - {type: linear, dim: ~, bias: true}
    - {type: silu}
    - {type: linear, dim: ~, bias: true}
    - {type: silu}
  dim: 3
optimizer:
  type: adam
  lr: 0.004
  weight_decay: 0
  clip: 5
  curvature_lr: ~
  beta1: 0.9
  beta2: 0.999
  eps: 1e-08
  amsgrad: false
  rate_per_axis: false
train:
  epochs: 2
  batch_size: 256
  schedule:
    type: constant
    warmup: 0
  patience: 0
  monitor: ~
  checkpoint_seconds: 5
