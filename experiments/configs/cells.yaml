# Maps single cells from raw counts, without their batches; simulated cells unless data.path is set.
geometry: {type: poincare, c: 0.2}
data: {type: counts, simulate: 2000}
model:
  type: cells
  dim: 2
  width: 128
  encoder: [{type: dropout, rate: 0.1}, linear, layer_norm, relu, linear, relu]
  decoder: [log_map, linear, relu]
  warm_up: 5
  importance_samples: 20
optimizer: {type: adam, lr: 0.003, clip: 1000}
train:
  epochs: auto
  batch_size: auto
  patience: 30
  schedule: cosine
compare:
  tune: {optimizer.lr: [0.3x, 1x], geometry.c: [0.25x, 1x, 4x]}
