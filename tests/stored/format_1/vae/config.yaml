plugins: []
seed: 0
precision: float32
geometry:
  type: poincare
  c: 0.7
  learn_c: false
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
  type: vae
  dim: 2
  latent: auto
  prior: mixture
  prior_deviation: 1
  prior_s: ~
  components: 2
  encoder:
    - {type: linear, dim: ~, bias: true}
    - {type: relu}
    - {type: linear, dim: ~, bias: true}
    - {type: relu}
  decoder:
    - {type: log_map}
    - {type: linear, dim: ~, bias: true}
    - {type: relu}
    - {type: linear, dim: ~, bias: true}
    - {type: relu}
  width: 3
  likelihood: auto
  beta: 1
  warm_up: 10
  importance_samples: 100
optimizer:
  type: adam
  lr: 0.005
  weight_decay: 0
  clip: 100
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
  patience: 50
  monitor: ~
  checkpoint_seconds: 5
