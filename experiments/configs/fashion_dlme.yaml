# Embeds Fashion-MNIST in two dimensions by DLME, from the Debian package dataset-fashion-mnist.
extends: dlme
data:
  package: dataset-fashion-mnist
  path: /usr/share/datasets/fashion-mnist/train-images-idx3-ubyte.gz
  label: null
  image: []
  labels: /usr/share/datasets/fashion-mnist/train-labels-idx1-ubyte.gz
  test_path: /usr/share/datasets/fashion-mnist/t10k-images-idx3-ubyte.gz
  test_labels: /usr/share/datasets/fashion-mnist/t10k-labels-idx1-ubyte.gz
model: {pca: 200, width: 256, nu_z: 0.03, neighbours: 3, rows_per_epoch: null}
optimizer: {weight_decay: 0.1}
train: {epochs: 110, batch_size: 300}
