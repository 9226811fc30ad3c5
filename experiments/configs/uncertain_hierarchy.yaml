# As `hierarchy`, but each node learns a Möbius distribution: a centre, and the uncertainty of its position.
extends: hierarchy
model: {uncertainty: true, negatives: 15, hard_pool: 16, hard_limit: 0, popular: 0.2, temperature: 0.3, angular_rate: 0}
optimizer: {type: adam, lr: 0.05}
train:
  epochs: 100
  batch_size: 512
  schedule: {type: exponential, half_life: 30, cooldown: 0}
