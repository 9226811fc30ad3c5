plugins: []
seed: 0
precision: float32
geometry:
  type: poincare
  c: 0.2
  learn_c: false
data:
  type: counts
  path: /tmp/tmp.Y3SAXCBb7N/counts.csv
  label: ~
  labels: ~
  names: ~
  ignore: []
  package: ~
  format: text
  array: ~
  transpose: ~
  batch: batch
  genes: 4
  simulate: ~
  validation: 0.05
  test: 0.05
  separator: ~
  header: ~
  decimal_comma: ~
  comments: ~
model:
  type: cells
  dim: 2
  latent:
    type: auto
  prior: fixed
  prior_deviation: 1
  prior_s: ~
  components: 10
  encoder:
    - {type: dropout, rate: 0.1}
    - {type: linear, dim: ~, bias: true}
    - {type: layer_norm, eps: 1e-05}
    - {type: relu}
    - {type: linear, dim: ~, bias: true}
    - {type: relu}
  decoder:
    - {type: log_map}
    - {type: linear, dim: ~, bias: true}
    - {type: relu}
  width: 3
  beta: 1
  warm_up: 5
  importance_samples: 20
optimizer:
  type: adam
  lr: 0.003
  weight_decay: 0
  clip: 1000
  curvature_lr: ~
  groups: []
  beta1: 0.9
  beta2: 0.999
  eps: 1e-08
  amsgrad: false
  rate_per_axis: false
train:
  epochs: 2
  batch_size: auto
  average: 0
  schedule:
    type: constant
    warmup: 0
  patience: 30
  monitor: ~
  refit: never
  checkpoint_seconds: 5
  weights: ~
  weight_map: []
  freeze: []
baselines: true
