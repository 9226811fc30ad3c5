# Two flat convolutions and a hyperbolic head on Fashion-MNIST, from the Debian package dataset-fashion-mnist.
extends: fashion_classifier
model:
  layers:
    - {type: conv, channels: 32, bias: false}
    - max_pool
    - batch_norm
    - relu
    - {type: conv, channels: 64, bias: false}
    - max_pool
    - batch_norm
    - relu
    - {type: dropout, rate: 0.25}
    - {type: linear, dim: 128}
    - batch_norm
    - relu
    - {type: clip, radius: 4}
    - exp_map
    - mobius_linear
    - mlr
train: {epochs: 6}
