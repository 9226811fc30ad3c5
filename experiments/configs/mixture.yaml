# Fits a mixture of Möbius distributions to points in the ball; 20,000 generated ones unless data.path is set.
precision: float64
geometry: {type: poincare, c: 1.0}
data: {type: points, generate: three_components}
model: {type: mixture, components: 3}
train: {epochs: 1000}
