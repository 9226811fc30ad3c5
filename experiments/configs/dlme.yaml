# Reduces a table to two dimensions by DLME; handwritten digits unless data.path is set.
geometry: {type: euclidean}
data:
  type: whole_table
  path: ../data/digits.csv
  label: digit
  image: [8, 8]
model:
  type: dlme
  dim: 2
  pca: 64
  width: 128
  structure: [linear, batch_norm, leaky_relu, linear, batch_norm, leaky_relu, {type: linear, dim: 48}]
  embedding: [linear, batch_norm, leaky_relu, {type: linear, dim: 64}, batch_norm, leaky_relu]
  nu_z: 0.002
  alpha: 1e-4
  neighbours: 6
  mutual_after: 600
  rows_per_epoch: 2000
optimizer: {type: adamw, lr: 0.005, weight_decay: 0.01}
train: {epochs: 1200, batch_size: 100, schedule: cosine}
