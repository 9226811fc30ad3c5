plugins: []
seed: 0
precision: float32
geometry:
  type: lorentz
  c: 1
  learn_c: false
data:
  type: whole_table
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
  validation: 0
  test: 0
  scale: auto
  radius: 2
  separator: ~
  header: ~
  decimal_comma: ~
  comments: ~
model:
  type: dlme
  dim: 2
  structure:
    - {type: linear, dim: ~, bias: true}
    - {type: batch_norm, momentum: 0.1, eps: 1e-05}
    - {type: relu}
  embedding:
    - {type: linear, dim: ~, bias: true}
  width: 3
  radius: 2
  rows_per_epoch: 2000
  pca: 3
  loss: released
  nu_y: 100
  nu_z: 0.001
  alpha: 0.0001
  neighbours: 6
  search: auto
  noise: 0
  shift: 0
  crop: 0
  flip: false
optimizer:
  type: adamw
  lr: 0.005
  weight_decay: 0.1
  clip: 0
  curvature_lr: ~
  beta1: 0.9
  beta2: 0.999
  eps: 1e-08
  amsgrad: false
  rate_per_axis: false
train:
  epochs: 2
  batch_size: 100
  schedule:
    type: constant
    warmup: 0
  patience: 0
  monitor: ~
  checkpoint_seconds: 5
