# As `network`, but each node learns a Möbius distribution: a centre, and the uncertainty of its position.
extends: network
model: {uncertainty: true, dim: 10, negatives: 15, hard_pool: 32, hard_limit: 0, balance: 0, temperature: 0.15, start_scale: 0.15}
optimizer: {type: adam, lr: 0.05}
train:
  epochs: 100
  batch_size: 512
  monitor: null
  schedule: {type: exponential, half_life: 30, cooldown: 0}
