# Poincaré maps, which keep branching trajectories; on a simulated tree unless data.path is set.
geometry: {type: poincare, c: 1.0}
data: {type: whole_table, path: ../data/branches.csv, label: branch, ignore: [time]}
model: {type: map, objective: forest, dim: 2, pca: 20, start_scale: 0.5}
optimizer: {type: adam, lr: 0.05, beta2: 0.95}
train: {epochs: 300, batch_size: 100000, schedule: cosine}
