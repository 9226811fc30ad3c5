# A plan for `horo compare` that varies the window, the length and number of the walks, and the negatives.
extends: heterogeneous
train: {epochs: 10}
compare:
  vary:
    model.window: [2, 5]
    model.length: [10, 40]
    model.walks: [1, 3]
    model.negatives: [7, 15]
  tune: {optimizer.lr: null}
  seeds: 3
