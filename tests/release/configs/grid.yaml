# A square grid, which is flat by construction: the control for a comparison of geometries.
extends: network
data: {type: generated_graph, shape: grid}
# No links are held out, so there are none for two_step to predict.
model: {dim: 2, two_step: 0}
