plugins: []
seed: 0
precision: float64
geometry:
  type: lorentz
  c: 1
  learn_c: false
data:
  type: typed_network
  path: /tmp/tmp.ODNSfhlT9f/typed.csv
  from: ~
  to: ~
  weight: ~
  separator: ~
  header: ~
  decimal_comma: ~
  comments: ~
  node_types: prefix
  relations: []
  relation_types: []
  holdout: 0.2
  holdout_relation: ~
  validation: ~
  test_path: ~
model:
  type: walk_embedding
  dim: 2
  start: random
  start_scale: 1
  loss: softmax
  power: 1.5
  temperature: 0.7
  radius: 2
  burn_in: 0
  burn_in_rate: 0.01
  fused: true
  lock_free: true
  merge_every: 4096
  walk: self_guided
  meta_path: []
  walks: 1
  length: 10
  window: 3
  negatives: 15
  frequency_power: 0.1
  same_type: 0.4
optimizer:
  type: sgd
  lr: 0.2
  weight_decay: 0
  clip: 0
  curvature_lr: 0.0001
  momentum: 0
train:
  epochs: 2
  batch_size: 64
  schedule:
    type: constant
    warmup: 0
  patience: 0
  monitor: ~
  checkpoint_seconds: 5
