# A 784-256-64-10 Möbius network on Fashion-MNIST, from the Debian package dataset-fashion-mnist.
geometry: {type: poincare, c: 0.25}
data:
  type: table
  package: dataset-fashion-mnist
  path: /usr/share/datasets/fashion-mnist/train-images-idx3-ubyte.gz
  labels: /usr/share/datasets/fashion-mnist/train-labels-idx1-ubyte.gz
  test_path: /usr/share/datasets/fashion-mnist/t10k-images-idx3-ubyte.gz
  test_labels: /usr/share/datasets/fashion-mnist/t10k-labels-idx1-ubyte.gz
  validation: 0.05
model:
  type: classifier
  dim: 64
  loss: {type: cross_entropy, smoothing: 0.05}
  layers:
    - exp_map
    - {type: mobius_linear, dim: 256}
    - {type: tangent, layers: [relu]}
    - mobius_linear
    - mlr
optimizer: {type: adamw, lr: 0.002, weight_decay: 0.05, rate_per_axis: true}
train: {epochs: 10, batch_size: 128, schedule: cosine, monitor: last}
