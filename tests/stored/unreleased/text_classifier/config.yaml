plugins: []
seed: 0
precision: float32
geometry:
  type: poincare
  c: 0.1
  learn_c: false
data:
  type: text
  path: /tmp/tmp.ISY0NLMbzD/texts.csv
  text: []
  label: ~
  labels: ~
  names: ~
  test_path: ~
  test_labels: ~
  package: ~
  format: text
  array: ~
  transpose: ~
  validation: 0.1
  test: 0.1
  separator: ~
  header: ~
  decimal_comma: ~
  comments: ~
model:
  type: text_classifier
  encoder:
    - {type: gru, dim: ~, activation: tanh, bidirectional: false}
    - {type: transformer, heads: 1, causal: false, blocks: 1, hidden: ~, dropout: 0.1, positions: true}
  pool: mean
  vectors: ~
  word_length: 0.1
  word_dropout: 0.1
  min_count: 1
  max_words: 50000
  max_pairs: 100000
  max_subwords: 100000
  max_tokens: 1000
  layers: []
  dim: 2
  loss:
    type: cross_entropy
    smoothing: 0
optimizer:
  type: adam
  lr: 0.002
  weight_decay: 0
  clip: 0
  curvature_lr: ~
  groups: []
  beta1: 0.9
  beta2: 0.999
  eps: 1e-08
  amsgrad: false
  rate_per_axis: true
train:
  epochs: 2
  batch_size: 32
  schedule:
    type: constant
    warmup: 0
  patience: 5
  monitor: ~
  checkpoint_seconds: 5
  weights: ~
  weight_map: []
  freeze: []
baselines: true
