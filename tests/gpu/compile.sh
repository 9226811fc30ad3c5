#!/usr/bin/env bash
# Compiles the real kernels, and a plugin's, which needs nvcc but no GPU. It borrows a configured build, whose
# libhoro is the same with and without CUDA.
# Usage: compile.sh BUILD_FOLDER
set -euo pipefail
build=$(realpath "$1")
restore() {
  cmake "$build" --log-level=WARNING -DHORO_CUDA=OFF >/dev/null
  rm -f "$build"/lib/libhoro_cuda-*
}
trap restore EXIT
cmake "$build" --log-level=WARNING -DHORO_CUDA=ON -DCMAKE_CUDA_ARCHITECTURES=90-real >/dev/null
cmake --build "$build" --parallel "$(getconf _NPROCESSORS_ONLN)" --target horo_program horo_cuda cuda_plugin

if message=$(cmake --build "$build" --target unmarked_plugin 2>&1); then exit 1; fi
grep -m1 'error.*calling a __host__ function' <<<"$message" | cut -c1-200

plugin=$build/tests/libcuda_plugin.so
grep -q RowKernelI6Squash "$plugin"
"$build/horo" check-layer squash --plugin "$plugin" | grep 'squash passes'
if message=$(CUDA_VISIBLE_DEVICES= "$build/horo" run classifier --device cuda --dry-run 2>&1); then exit 1; fi
grep -E 'no NVIDIA driver|no GPU can be used' <<<"$message"
