# A square grid, which is flat by construction: the control for a comparison of geometries.
extends: network
data: {type: generated_graph, shape: grid}
# No links are held out, so there are none for two_step to predict.
model: {dim: 2, two_step: 0, hard_pool: 32, balance: 0.5, temperature: 0.15, start_scale: 0.15}
optimizer: {lr: 0.025}
train:
  epochs: 200
  schedule: {half_life: 40, cooldown: 0}
