#!/usr/bin/env bash
# Writes one small run of each model, for a new format version: write_runs.sh HORO FOLDER.
# The runs of a released version are never written again, since later releases must open them as they are.
# unreleased/ holds those of the models that no release has had yet.
set -euo pipefail
horo=$(realpath "$1")
mkdir "$2"
out=$(realpath "$2")
# A run records where its data was.
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
cp "$(dirname "$0")"/data/* "$work"
cd "$work"

store() {
  "$horo" run "${@:2}" train.epochs=2 train.schedule=constant --threads 1 --quiet --out "$out/$1" >/dev/null
  rm -r "$out/$1/plots" "$out/$1/report.html"
}

store classifier classifier data.path=table.csv model.dim=3 geometry.learn_c=true \
  'model.layers=[linear, batch_norm, exp_map, mobius_linear, {type: tangent, layers: [relu]}, fully_connected,
    gyro_batch_norm, change_curvature, lorentz_linear, mlr]'
store hierarchy hierarchy data.path=tree.csv model.dim=2
store uncertain_hierarchy uncertain_hierarchy data.path=tree.csv model.dim=2
store heterogeneous heterogeneous data.path=typed.csv data.node_types=prefix model.dim=2
store mixture mixture data.path=points.csv model.components=2
store flow flow data.path=points.csv model.couplings=2 model.dim=3
store vae vae data.path=table.csv model.width=3 model.prior=mixture model.components=2
store dlme dlme data.path=table.csv model.pca=3 model.width=3 geometry.type=lorentz \
  'model.structure=[linear, batch_norm, relu]' 'model.embedding=[linear]'
store links graph data.path=tree.csv data.features=table.csv model.dim=2 data.holdout=0.2
store nodes graph data.path=tree.csv data.features=table.csv model.dim=2 data.holdout=0.2 model.task=nodes
store regressor regressor data.path=table.csv data.label=y model.dim=3 model.layers.1.dim=3
store text_classifier text_classifier data.path=texts.csv model.dim=2 'model.encoder=[gru, transformer]'
store map map data.path=table.csv model.pca=3
store cells cells data.path=counts.csv data.batch=batch data.genes=4 model.width=3
store cones cones data.path=tree.csv model.dim=2 data.holdout=0.2
store taxonomy taxonomy data.path=tree.csv data.features=table.csv model.dim=2 model.width=2
store distances distances data.path=tree.csv model.steps=2 \
  'geometry={type: product, factors: [{type: poincare, dim: 2}, {type: sphere, dim: 2}, {type: euclidean, dim: 1}]}'
store sphere vae data.path=table.csv model.width=3 geometry.type=sphere geometry.learn_c=true
store auto classifier data.path=table.csv model.dim=4 model.layers.1.dim=4 geometry.type=auto
