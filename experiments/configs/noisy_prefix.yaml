# A GRU that tells noisy prefixes of a sentence from random sentences (Ganea et al. 2018).
geometry: {type: poincare, c: 0.01}
data: {type: noisy_prefix, noise: 0.1}
model:
  type: text_classifier
  dim: 5
  encoder: [{type: gru, activation: none}]
  pool: last
  word_length: 0.5
  word_dropout: 0
  max_pairs: 0
  max_subwords: 0
  layers: [mobius_linear]
optimizer: {type: adam, lr: 0.02, rate_per_axis: true, clip: 1}
train:
  epochs: 10
  batch_size: 128
  schedule: cosine
compare:
  tune: {optimizer.lr: [0.3x, 1x, 3x], geometry.c: [1x, 10x, 100x]}
