# Maps a table's rows to the disk, keeping neighbours and layout; handwritten digits unless data.path is set.
geometry: {type: poincare, c: 0.003}
data:
  type: whole_table
  path: ../data/digits.csv
  label: digit
  image: [8, 8]
model: {type: map, dim: 2}
optimizer: {type: adam, lr: 2.5, beta1: 0.8, beta2: 0.95}
train: {epochs: auto, schedule: linear}
compare:
  tune: {optimizer.lr: [0.4x, 1x], geometry.c: [0.3x, 1x, 4x]}
