plugins: []
seed: 0
precision: float32
geometry:
  type: poincare
  c: 1
  learn_c: true
data:
  type: table
  path: /tmp/tmp.ODNSfhlT9f/table.csv
  label: ~
  labels: ~
  names: ~
  ignore: []
  categories: []
  image: []
  test_path: ~
  test_labels: ~
  package: ~
  validation: 0.1
  test: 0.2
  scale: auto
  radius: 2
  separator: ~
  header: ~
  decimal_comma: ~
  comments: ~
model:
  type: classifier
  layers:
    - {type: linear, dim: ~, bias: true}
    - {type: batch_norm, momentum: 0.1, eps: 1e-05}
    - {type: exp_map}
    - {type: mobius_linear, dim: ~, bias: true}
    - {type: tangent, layers: [{type: relu}]}
    - {type: fully_connected, dim: ~}
    - {type: gyro_batch_norm, momentum: 0.1, eps: 1e-05}
    - {type: change_curvature, c: ~, learn_c: true}
    - {type: lorentz_linear, dim: ~, activation: []}
    - {type: mlr, dim: ~}
  dim: 3
  loss:
    type: cross_entropy
    smoothing: 0.05
optimizer:
  type: adamw
  lr: 0.005
  weight_decay: 0.05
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
  patience: 30
  monitor: ~
  checkpoint_seconds: 5
