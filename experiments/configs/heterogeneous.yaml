# Embeds a network of typed nodes by random walks; WordNet's synsets, words and topics unless data.path is set.
precision: float64
geometry: {type: lorentz, c: 1.0}
data: {type: typed_network, path: ../data/topics.tsv}
model:
  type: walk_embedding
  dim: 10
  walk: uniform
  walks: 1
  length: 10
  window: 5
  negatives: 15
  same_type: 0.2
  frequency_power: 0
  power: 2
  temperature: 2
  angular_rate: 0.08
  start: random
optimizer: {type: sgd, lr: 0.1, curvature_lr: 0.0001}
train: {epochs: 50, schedule: linear}
compare:
  tune: {optimizer.lr: [0.3x, 1x, 2x]}
  # The inner product has larger gradients.
  flat: {model.scorer: [squared_distance, inner_product], optimizer.lr: [0.5x]}
