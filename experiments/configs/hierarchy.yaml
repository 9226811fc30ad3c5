# Embeds a taxonomy of `child, parent` edges; WordNet's mammals unless data.path is set.
precision: float64
geometry: {type: poincare, c: 1.0}
data: {type: hierarchy, path: ../data/mammals.tsv}
model:
  type: graph_embedding
  dim: 5
  start_scale: auto
  negatives: 23
  hard_pool: 48
  hard_limit: 24
  popular: 0.05
  balance: 0
  shuffle_limit: 10000000
  temperature: auto
  angular_rate: auto
optimizer: {type: sgd, lr: 0.07, curvature_lr: 0.0001}
train:
  epochs: auto
  schedule: {type: exponential, half_life: 100, cooldown: 0.7}
compare:
  tune: {optimizer.lr: [0.03x, 0.1x, 0.3x, 1x, 4x, 15x], geometry.c: [0.3x, 1x, 3x]}
  # These scorers have larger gradients.
  flat: {model.scorer: [squared_distance, inner_product], optimizer.lr: [0.05x]}
