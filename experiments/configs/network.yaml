# Embeds a graph and predicts its links; a network of synonyms from WordNet unless data.path is set.
precision: float64
geometry: {type: poincare, c: 1.0}
data: {type: network, path: ../data/synonyms.tsv}
model: {type: graph_embedding, dim: 10, negatives: 23, two_step: 0.7, temperature: 0.15, start_scale: 0.15}
optimizer: {type: sgd, lr: 0.025, curvature_lr: 0.0001}
train:
  epochs: 200
  schedule: {type: exponential, half_life: 40}
compare:
  tune: {optimizer.lr: [0.1x, 0.3x, 1x, 3x], geometry.c: [0.1x, 1x, 4x]}
  # These scorers have larger gradients.
  flat: {model.scorer: [squared_distance, inner_product], optimizer.lr: [0.3x]}
