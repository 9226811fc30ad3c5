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
model: {width: 256, neighbours: 10, rows_per_epoch: null}
train: {epochs: 60, batch_size: 300}
