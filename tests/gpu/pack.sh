#!/usr/bin/env bash
# Packs a build, its tests and the benchmarks' peers for a machine that has a GPU and CUDA but no network.
# Usage: pack.sh BUILD_FOLDER PIP OUT_FOLDER
set -euo pipefail
source_dir=$(realpath "$(dirname "$0")/../..")
build=$(realpath "$1")
out=$3
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

mkdir "$work"/{source,tests,lib,wordnet}
git -C "$source_dir" ls-files -z --cached --others --exclude-standard docs experiments/data tests |
  tar -C "$source_dir" --null --ignore-failed-read --files-from - -cf - | tar -C "$work/source" -xf -
cp -rL "$build"/{horo,share} "$work"
cp "$build"/tests/{horo_tests,horo_bench,lib*_plugin.so} "$work/tests"
cp -P "$build"/lib/libhoro* "$work/lib"
# The other machine brings the C and C++ runtimes and CUDA's libraries, since its driver and PyTorch need its own.
ldd "$build/tests/horo_tests" | awk '$3 ~ /^\// { print $3 }' | grep -Ev '/lib(c|m|dl|pthread|rt|resolv|stdc\+\+|gcc_s|horo)\.so' |
  xargs cp -L -t "$work/lib"
strip "$work"/{horo,tests/*,lib/libhoro*}
cp /usr/share/wordnet/{data,index}.noun /usr/share/doc/wordnet-base/copyright "$work/wordnet"
"$2" install --quiet --disable-pip-version-check --no-deps --no-compile --target "$work/peers" geoopt hypll

rm -rf "$out"
mkdir -p "$out"
tar -C "$work" -cf - . | xz -T0 >"$out/horo.tar.xz"
cp "$source_dir/tests/gpu/run" "$out"
megabytes=$(du -sm "$out" | cut -f1)
((megabytes < 50)) || { echo "$out takes $megabytes MB, expected under 50" >&2 && exit 1; }
echo "$out takes $megabytes MB. Copy it to the machine with the GPU, and start ./run there."
