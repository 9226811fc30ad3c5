# Proposes parents for new things from their features; on WordNet's mammals unless data.path is set.
geometry: {type: poincare, c: 1.0}
data: {type: attributed_hierarchy, path: ../data/mammals.tsv, features: ../data/mammal_vectors.csv}
model: {type: taxonomy, dim: 64}
optimizer:
  type: adamw
  lr: 0.01
  weight_decay: 0.05
  groups: [{match: encoder, lr: 0.2x}]
train: {epochs: 25, batch_size: 64, schedule: cosine, monitor: last}
compare:
  tune: {model.temperature: [0.4x, 1x, 2.5x], geometry.c: [0.1x, 1x]}
