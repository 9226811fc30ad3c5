# A variational autoencoder with a Möbius prior; on handwritten digits unless data.path is set.
geometry: {type: poincare, c: 0.7}
data:
  type: table
  path: ../data/digits.csv
  label: digit
  image: [8, 8]
model:
  type: vae
  dim: 2
  width: 128
  encoder: [linear, relu, linear, relu]
  decoder: [log_map, linear, relu, linear, relu]
  warm_up: 10
optimizer: {type: adam, lr: 0.005, clip: 100}
train:
  epochs: 150
  batch_size: 64
  patience: 50
  schedule: {type: exponential, half_life: 40}
compare:
  tune: {optimizer.lr: [0.3x, 1x, 3x], geometry.c: [0.15x, 1x]}
  flat: {data.radius: [2.5x]}
