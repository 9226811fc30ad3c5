# Embeds a network of typed nodes by self-guided walks; WordNet's synsets, words and topics unless data.path is set.
precision: float64
geometry: {type: lorentz, c: 1.0}
data: {type: typed_network, path: ../data/topics.tsv}
model:
  type: walk_embedding
  dim: 10
  walks: 1
  length: 10
  window: 3
  negatives: 15
  same_type: 0.4
  frequency_power: 0.1
  power: 1.5
  temperature: 0.7
  start: random
optimizer: {type: sgd, lr: 0.2, curvature_lr: 0.0001}
train: {epochs: 60, schedule: linear}
compare:
  tune: {optimizer.lr: [0.3x, 1x, 2x]}
  # These scorers have larger gradients.
  flat: {model.scorer: [squared_distance, inner_product], optimizer.lr: [0.3x]}
