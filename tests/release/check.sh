#!/usr/bin/env bash
# Builds and runs what was written for release 0.1.0, unchanged, against an installed build.
# Usage: check.sh BUILD_FOLDER [CMAKE_ARGUMENT...]
set -euo pipefail
tests=$(realpath "$(dirname "$0")/..")
(cd "$tests/stored" && sha256sum --check --quiet ../release/stored.sha256)
source "$tests/support/installed_prefix.sh"

cp -r "$tests/release" .
cd release
build_project
plugin=(--plugin build/libtext_model.so --quiet)
table=$tests/stored/data/table.csv
prints '30 epochs in' horo run classifier model.type=centre "data.path=$table" data.validation=0.5 \
  train.epochs=30 optimizer.lr=0.001 --out run "${plugin[@]}"
prints '^centre\s0\.' cat run/radius.tsv
prints '^row 23\s(near|far)\s[0-9]' horo apply run "$table" "${plugin[@]}"
prints '^draw1\sdraw2\sdraw3\sdraw4$' horo sample run "${plugin[@]}"
test "$(horo sample run -n 5000 "${plugin[@]}" | wc -l)" = 5001

cd examples
build_project
follow_tutorial
