# The digits, through the layer in gate.cpp.
extends: classifier
plugins: [build/libgate.so]
model:
  dim: 16
  layers: [exp_map, mobius_linear, {type: gate, reach: 0.8}]
train: {epochs: 20}
