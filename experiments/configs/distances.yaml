# Embeds distances with low distortion, in the geometry that suits them; a taxonomy of mammals unless data.path is set.
precision: float64
geometry: {type: auto, learn_c: true}
data: {type: metric, path: ../data/mammals.tsv}
model: {type: distances, dim: 10}
optimizer: {type: adam, lr: 0.8, curvature_lr: 0.2, beta1: 0.8, beta2: 0.9, groups: [{match: log_scale, lr: 0.04x}]}
train:
  epochs: auto
  batch_size: 16
  schedule: cosine
compare:
  vary: {geometry.type: [euclidean, poincare, sphere, product]}
  tune: {optimizer.lr: [0.3x, 1x]}
  seeds: 3
