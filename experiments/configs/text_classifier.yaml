# Predicts the labels of texts; on WordNet's definitions unless data.path is set.
geometry: {type: poincare, c: 0.1}
data:
  type: text
  path: ../data/definitions.tsv
  text: definition
  label: kind
model:
  type: text_classifier
  dim: 64
optimizer: {type: adam, lr: 0.002, rate_per_axis: true}
train:
  epochs: 40
  batch_size: 32
  patience: 5
compare:
  tune: {optimizer.lr: [0.3x, 1x, 3x], geometry.c: [0.1x, 1x, 4x]}
