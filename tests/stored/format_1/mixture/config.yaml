plugins: []
seed: 0
precision: float64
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
  type: mixture
  components: 2
  bic: false
  family: moebius
  restarts: 5
  method: newton
  prior_shape: 1
  prior_rate: ~
  largest_s: 1000000000000
  tolerance: 1e-08
optimizer:
  type: adam
  lr: 0.001
  weight_decay: 0
  clip: 0
  curvature_lr: ~
  beta1: 0.9
  beta2: 0.999
  eps: 1e-08
  amsgrad: false
  rate_per_axis: false
train:
  epochs: 2
  batch_size: 64
  schedule:
    type: constant
    warmup: 0
  patience: 0
  monitor: ~
  checkpoint_seconds: 5
