# Sourced by the tests of an installed Horo, with the arguments BUILD_FOLDER [CMAKE_ARGUMENT...].
# Installs the build into $prefix, after moving it once, and enters the empty folder $work.
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cmake --install "$1" --prefix "$work/first" >/dev/null
prefix="$work/moved prefix"
mv "$work/first" "$prefix"
export PATH="$prefix/bin:$PATH"
cmake_arguments=("${@:2}")
cores=$(getconf _NPROCESSORS_ONLN)
cd "$work"

# prints PATTERN COMMAND...
prints() {
  local output
  output=$("${@:2}") || { echo "$output" && return 1; }
  grep -Eq "$1" <<<"$output" || { echo "'${*:2}' did not print '$1', but: $output" && return 1; }
}

# Builds the CMake project in the working folder, with the compiler's default -march whatever the library has.
build_project() {
  cmake -B build "${cmake_arguments[@]}" -DCMAKE_CXX_FLAGS="-Wall -Wextra -Werror" >/dev/null
  cmake --build build --parallel "$cores"
}

# Follows docs/extending.md with the built examples, in their folder.
follow_tutorial() {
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

  prints 'test_accuracy +(0\.9|1\.0)' build/my_horo run classifier data.type=rings model.loss.type=focal \
    --out runs/rings --quiet
  printf 'y,x\n3,0\n' >new.csv
  prints '^0\souter' build/my_horo apply runs/rings new.csv --quiet

  prints 'test accuracy 0\.9' build/train "$prefix/share/horo/data/digits.csv" digit network.safetensors
  test -s network.safetensors
}
