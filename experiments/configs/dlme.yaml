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
  width: 200
  structure: [linear, batch_norm, leaky_relu, linear, batch_norm, leaky_relu, {type: linear, dim: 48}]
  embedding: [linear, batch_norm, leaky_relu, {type: linear, dim: 64}, batch_norm, leaky_relu]
  neighbours: 14
optimizer: {type: adamw, lr: 0.005, weight_decay: 1e-4}
train: {epochs: 300, batch_size: 300, schedule: cosine}
