#!/usr/bin/env bash
# Installs a build, moves the prefix, and follows docs/extending.md in a folder outside the checkout.
# Usage: installed.sh BUILD_FOLDER [CMAKE_ARGUMENT...]
set -euo pipefail
layers=$(realpath "$(dirname "$0")/../layers")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cmake --install "$1" --prefix "$work/first" >/dev/null
prefix="$work/moved prefix"
mv "$work/first" "$prefix"
export PATH="$prefix/bin:$PATH"
cp -r "$prefix/share/horo/examples" "$work/mine"
cd "$work/mine"

# prints PATTERN COMMAND...
prints() {
  local output
  output=$("${@:2}") || { echo "$output" && return 1; }
  grep -Eq "$1" <<<"$output" || { echo "'${*:2}' did not print '$1', but: $output" && return 1; }
}

# The layers that ship need no more than a user's can have.
for header in $(sed -n 's/^#include <\(horo.*\)>/\1/p' "$layers"/*.?pp | sort -u); do
  test -f "$prefix/include/$header" || { echo "a layer includes $header, which is not public" && exit 1; }
done

prints "moved prefix/share/horo/configs" horo describe hierarchy
prints 'map +0\.99' horo run hierarchy --quiet

# The examples get the compiler's default -march, whatever the library has.
cmake -B build "${@:2}" -DCMAKE_CXX_FLAGS="-Wall -Wextra -Werror" >/dev/null
cmake --build build --parallel "$(getconf _NPROCESSORS_ONLN)"

prints 'reach: a number' horo describe gate --plugin build/libgate.so
prints 'gate passes' horo check-layer gate --plugin build/libgate.so
prints 'softsign passes' horo check-layer softsign --plugin build/libsquash.so
prints 'squash passes' horo check-layer squash --plugin build/libsquash.so
prints 'test_accuracy +0\.9' horo run gate.yaml --out runs/gate --quiet
prints '25 epochs' horo resume runs/gate train.epochs=25 --plugin build/libgate.so --quiet
prints 'poincare +0\.9' horo compare gate.yaml --seeds 2 --no-tune --quiet

# Untrained, the loss is the rows' mean squared length, which is 4.
prints 'test_loss +[12]\.' horo run classifier model.type=prototypes geometry.c=0.01 optimizer.lr=0.05 \
  --plugin build/libprototypes.so --out runs/prototypes --quiet
prints '"test_loss": [12]\.' horo eval runs/prototypes --plugin build/libprototypes.so --quiet

prints 'test_accuracy +(0\.9|1\.0)' build/my_horo run classifier data.type=rings model.loss.type=focal --out runs/rings --quiet
printf 'y,x\n3,0\n' >new.csv
prints '^0\souter' build/my_horo apply runs/rings new.csv --quiet

prints 'test accuracy 0\.9' build/train "$prefix/share/horo/data/digits.csv" digit network.safetensors
test -s network.safetensors
