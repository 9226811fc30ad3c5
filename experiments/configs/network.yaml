# Embeds a graph and predicts its links; a network of synonyms from WordNet unless data.path is set.
precision: float64
geometry: {type: poincare, c: 1.0}
data: {type: network, path: ../data/synonyms.tsv}
model:
  type: graph_embedding
  # With its gap, a point then fills whole SIMD vectors.
  dim: 31
  negatives: 23
  hard_pool: 48
  hard_limit: 12
  balance: 0.8
  two_step: 0.7
  temperature: 0.3
  start_scale: 0.05
optimizer: {type: sgd, lr: 0.05, curvature_lr: 0.0001}
train:
  epochs: 100
  schedule: {type: exponential, half_life: 100, cooldown: 0.7}
  # After the cooldown, the last epoch ranks unseen links better than one that a few validation links choose.
  monitor: last
compare:
  tune: {optimizer.lr: [0.1x, 0.3x, 1x, 3x], geometry.c: [0.1x, 1x, 4x]}
  # These scorers have larger gradients.
  flat: {model.scorer: [squared_distance, inner_product], optimizer.lr: [0.3x]}
