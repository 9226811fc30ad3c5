# Fits a mixture of Möbius laws to points in the ball; to 20,000 generated ones unless data.path is set.
precision: float64
geometry: {type: poincare, c: 1.0}
data: {type: points, generate: three_components}
model: {type: mixture, components: 3}
train: {epochs: 1000}
