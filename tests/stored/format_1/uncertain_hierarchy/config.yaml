plugins: []
seed: 0
precision: float64
geometry:
  type: poincare
  c: 1
  learn_c: false
data:
  type: hierarchy
  path: /tmp/tmp.ODNSfhlT9f/tree.csv
  from: ~
  to: ~
  weight: ~
  separator: ~
  header: ~
  decimal_comma: ~
  comments: ~
  reverse: false
  closure: true
  graded_pairs: ~
  directed: true
  holdout: 0
  validation: ~
  labels: ~
model:
  type: graph_embedding
  dim: 2
  start: structure
  start_scale: 1
  loss: softmax
  power: 1
  temperature: 0.3
  radius: 2
  burn_in: 0
  burn_in_rate: 0.01
  fused: true
  lock_free: true
  merge_every: 4096
  negatives: 15
  near: 0.3
  rivals: 16
  popular: 0.2
  balance: 0
  two_step: 0
  uncertainty: true
  prior_radius: 1
optimizer:
  type: adam
  lr: 0.05
  weight_decay: 0
  clip: 0
  curvature_lr: 0.0001
  beta1: 0.9
  beta2: 0.999
  eps: 1e-08
  amsgrad: false
  rate_per_axis: false
train:
  epochs: 2
  batch_size: 512
  schedule:
    type: constant
    warmup: 0
  patience: 0
  monitor: ~
  checkpoint_seconds: 5
