# A square grid, which is flat by construction: the control for a comparison of geometries.
extends: network
data: {type: generated_graph, shape: grid}
model: {dim: 2}
