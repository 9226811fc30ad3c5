plugins: []
seed: 1
precision: float64
geometry:
  type: poincare
  c: 1
  learn_c: false
data:
  type: hierarchy
  path: /tmp/horo-format-1/tree.csv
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
  negatives: 23
  near: 0.1
  rivals: 16
  popular: 0.2
  balance: 0.5
  two_step: 0
  uncertainty: false
  prior_radius: 1
optimizer:
  type: sgd
  lr: 0.1
  weight_decay: 0
  clip: 0
  curvature_lr: 0.0001
  momentum: 0
train:
  epochs: 2
  batch_size: 64
  schedule:
    type: exponential
    half_life: 30
    warmup: 0
  patience: 0
  monitor: ~
  checkpoint_seconds: 5
