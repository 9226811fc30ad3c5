seed: 1
geometry: {type: lorentz, c: 1e-1}
data: {type: table, path: a.csv, label: "no", ignore: [a, 'b c']}
model:
  type: classifier
  layers:
    - &first exp_map
    - {type: tangent, layers: [relu]}
    - *first
compare:
  tune: {optimizer.lr: [1x, 3x]}
