# A hyperbolic head on a frozen ResNet-18 from timm or torchvision.
# The images are an array [count, height, width, 3], normalised as the encoder expects.
geometry: {type: poincare, c: 0.1}
data: {type: table, path: images.npy, labels: labels.npy, scale: none}
model:
  type: classifier
  layers:
    - type: sequential
      layers:
        - {type: conv, channels: 64, size: 7, stride: 2, bias: false}
        - batch_norm
        - relu
        - {type: max_pool, size: 3, stride: 2, padding: 1}
    - type: sequential
      layers:
        - type: residual
          layers: [{type: conv, channels: 64, bias: false}, batch_norm, relu,
                   {type: conv, channels: 64, bias: false}, batch_norm]
        - relu
        - type: residual
          layers: [{type: conv, channels: 64, bias: false}, batch_norm, relu,
                   {type: conv, channels: 64, bias: false}, batch_norm]
        - relu
    - type: sequential
      layers:
        - type: residual
          layers: [{type: conv, channels: 128, stride: 2, bias: false}, batch_norm, relu,
                   {type: conv, channels: 128, bias: false}, batch_norm]
          shortcut: [{type: conv, channels: 128, size: 1, stride: 2, bias: false}, batch_norm]
        - relu
        - type: residual
          layers: [{type: conv, channels: 128, bias: false}, batch_norm, relu,
                   {type: conv, channels: 128, bias: false}, batch_norm]
        - relu
    - type: sequential
      layers:
        - type: residual
          layers: [{type: conv, channels: 256, stride: 2, bias: false}, batch_norm, relu,
                   {type: conv, channels: 256, bias: false}, batch_norm]
          shortcut: [{type: conv, channels: 256, size: 1, stride: 2, bias: false}, batch_norm]
        - relu
        - type: residual
          layers: [{type: conv, channels: 256, bias: false}, batch_norm, relu,
                   {type: conv, channels: 256, bias: false}, batch_norm]
        - relu
    - type: sequential
      layers:
        - type: residual
          layers: [{type: conv, channels: 512, stride: 2, bias: false}, batch_norm, relu,
                   {type: conv, channels: 512, bias: false}, batch_norm]
          shortcut: [{type: conv, channels: 512, size: 1, stride: 2, bias: false}, batch_norm]
        - relu
        - type: residual
          layers: [{type: conv, channels: 512, bias: false}, batch_norm, relu,
                   {type: conv, channels: 512, bias: false}, batch_norm]
        - relu
    - {type: mean_pool, size: 4096}
    - {type: linear, dim: 32}
    - {type: clip, radius: 8}
    - exp_map
    - mlr
optimizer: {type: adam, lr: 0.01}
train:
  epochs: 5
  weights: model.safetensors
  weight_map:
    - {from: conv1, to: layers.0.0}
    - {from: bn1, to: layers.0.1}
    - {from: layer*.0.downsample, to: layers.*.0.shortcut}
    - {from: layer*.0.conv1, to: layers.*.0.layers.0}
    - {from: layer*.0.bn1, to: layers.*.0.layers.1}
    - {from: layer*.0.conv2, to: layers.*.0.layers.3}
    - {from: layer*.0.bn2, to: layers.*.0.layers.4}
    - {from: layer*.1.conv1, to: layers.*.2.layers.0}
    - {from: layer*.1.bn1, to: layers.*.2.layers.1}
    - {from: layer*.1.conv2, to: layers.*.2.layers.3}
    - {from: layer*.1.bn2, to: layers.*.2.layers.4}
  freeze: [layers.0, layers.1, layers.2, layers.3, layers.4]
