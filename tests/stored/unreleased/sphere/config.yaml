plugins: []
seed: 0
precision: float32
geometry:
  type: sphere
  k: 1
  learn_c: true
data:
  type: table
  path: /tmp/tmp.XxyMOxD8xD/table.csv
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
  type: vae
  dim: 2
  latent:
    type: auto
  prior: fixed
  prior_deviation: 1
  prior_s: ~
  components: 10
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
  beta: 1
  warm_up: 10
  importance_samples: 100
  likelihood: auto
optimizer:
  type: adam
  lr: 0.005
  weight_decay: 0
  clip: 100
  curvature_lr: ~
  groups: []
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
  patience: 50
  monitor: ~
  refit: never
  checkpoint_seconds: 5
  weights: ~
  weight_map: []
  freeze: []
baselines: true
