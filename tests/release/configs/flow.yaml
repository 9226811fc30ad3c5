# Estimates the density of points in the ball by a normalising flow; of five curved arms unless data.path is set.
geometry: {type: poincare, c: 1.0}
data: {type: points, generate: pinwheel}
model: {type: flow, couplings: 8, dim: 48}
optimizer: {type: adam, lr: 0.004, clip: 5}
train: {epochs: 40, batch_size: 256, schedule: cosine}
compare:
  tune: {optimizer.lr: [0.3x, 1x, 3x]}
