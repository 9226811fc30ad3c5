# A Möbius network that predicts a table's labels; on handwritten digits unless data.path is set.
geometry: {type: poincare, c: 1.0}
data:
  type: table
  path: ../data/digits.csv
  label: digit
  image: [8, 8]
model:
  type: classifier
  dim: 64
  encode_columns: auto
  column_penalty: 0.3
  calibrate: true
  loss: {type: cross_entropy, smoothing: 0.05}
  layers:
    - exp_map
    - {type: mobius_linear, dim: 128}
    - {type: tangent, layers: [relu, {type: dropout, rate: 0.2}]}
    - mobius_linear
    - mlr
optimizer: {type: adamw, lr: 0.005, weight_decay: 0.2, rate_per_axis: true}
train:
  epochs: auto
  batch_size: auto
  average: 0.25
  patience: 30
  refit: auto
  schedule: {type: exponential, half_life: 25}
compare:
  tune: {optimizer.lr: [0.3x, 1x, 3x], geometry.c: [0.1x, 1x, 4x]}
  flat: {data.radius: [0.4x, 2.5x]}
