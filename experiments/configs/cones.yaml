# Learns whether one node of a hierarchy is a kind of another; on WordNet's occupations unless data.path is set.
precision: float64
geometry: {type: poincare, c: 1.0}
data: {type: partial_order, path: ../data/occupations.tsv}
model: {type: cones, dim: 10}
optimizer: {type: sgd, lr: 0.05}
train: {epochs: 60, schedule: linear}
compare:
  tune: {optimizer.lr: [0.1x, 0.3x, 1x, 3x], model.start: [nested, random]}
