# The 784-600-2-600-784 VAE of Mathieu et al. (2019) on Fashion-MNIST, from the Debian package dataset-fashion-mnist.
geometry: {type: poincare, c: 0.7}
data:
  type: table
  package: dataset-fashion-mnist
  path: /usr/share/datasets/fashion-mnist/train-images-idx3-ubyte.gz
  labels: /usr/share/datasets/fashion-mnist/train-labels-idx1-ubyte.gz
  test_path: /usr/share/datasets/fashion-mnist/t10k-images-idx3-ubyte.gz
  test_labels: /usr/share/datasets/fashion-mnist/t10k-labels-idx1-ubyte.gz
  validation: 0.05
  radius: 8
model:
  type: vae
  dim: 2
  width: 600
  encoder: [linear, relu]
  decoder: [gyroplanes, relu]
optimizer: {type: adam, lr: 5e-4, amsgrad: true}
train: {epochs: 5, batch_size: 128}
