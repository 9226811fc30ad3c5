#!/usr/bin/env bash
# Installs a build, and follows the manual in a folder outside the checkout.
# Usage: installed.sh BUILD_FOLDER [CMAKE_ARGUMENT...]
set -euo pipefail
source_dir=$(realpath "$(dirname "$0")/..")
source "$source_dir/tests/support/installed_prefix.sh"

# The layers that ship need no more than a user's can have.
for header in $(grep -rhoP '^#include <\Khoro[^>]*' "$source_dir/layers" | sort -u); do
  test -f "$prefix/include/$header" || { echo "a layer includes $header, which is not public" && exit 1; }
done

prints "moved prefix/share/horo/configs" horo describe hierarchy
prints 'map +0\.99' horo run hierarchy --quiet

cp -r "$prefix/share/horo/examples" mine
cd mine
build_project
prints 'reach: a number' horo describe gate --plugin build/libgate.so
follow_tutorial

prints 'predictions: inner, outer' build/session
prints 'after training: +typos corrected 0\.9' build/spelling "$prefix/share/horo/data/mammals.tsv"
test ! -e runs/classifier-1
prints 'map +0\.[3-9]' horo run grid geometry.type=torus train.epochs=10 --plugin build/libtorus.so --out runs/torus --quiet
prints '^[0-9]+\s[0-9.]+$' horo query runs/torus nearest 0 --plugin build/libtorus.so
prints 'gate passes' horo check-layer gate --plugin build/libgate.so --plugin build/libtorus.so
prints 'torus passes' horo check-geometry torus --plugin build/libtorus.so
prints 'test_accuracy +0\.9' horo run classifier geometry.type=torus train.epochs=5 --plugin build/libtorus.so --out runs/digits --quiet
