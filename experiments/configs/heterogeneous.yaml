# Embeds a network of typed nodes by self-guided walks; WordNet's synsets, words and topics unless data.path is set.
precision: float64
geometry: {type: lorentz, c: 1.0}
data: {type: typed_network, path: ../data/topics.tsv}
model:
  type: walk_embedding
  dim: 10
  walks: 1
  length: 20
  window: 3
  negatives: 15
  power: 2
  temperature: 1
  start: random
optimizer: {type: sgd, lr: 0.02, curvature_lr: 0.0001}
train: {epochs: 10, schedule: linear}
compare:
  tune: {optimizer.lr: [0.3x, 1x, 3x]}
