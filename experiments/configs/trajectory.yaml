# Poincaré maps, which keep branching trajectories; on a simulated tree unless data.path is set.
geometry: {type: poincare, c: 0.5}
data: {type: whole_table, path: ../data/branches.csv, label: branch, ignore: [time]}
model: {type: map, objective: forest, dim: 2, pca: 20, gamma: 3, start: spectral, start_scale: 1.5}
optimizer: {type: adam, lr: 0.05, beta2: 0.95}
train: {epochs: 500, batch_size: 100000, schedule: cosine}
compare:
  tune: {model.gamma: [2, 4], geometry.c: [0.25x, 1x, 2x]}
