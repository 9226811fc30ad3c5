#!/usr/bin/env bash
# Follows the FetchContent recipe of docs/install.md, from a git repository of the working tree.
# That build has no unity sources, so it also shows that each source of the library compiles by itself.
set -euo pipefail
source_dir=$(realpath "$(dirname "$0")/..")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

mkdir "$work/horo" "$work/project"
git -C "$source_dir" ls-files -z --cached --others --exclude-standard |
  tar -C "$source_dir" --null --ignore-failed-read --files-from - -cf - | tar -C "$work/horo" -xf -
git -C "$work/horo" init --quiet --initial-branch main
git -C "$work/horo" add --all
git -C "$work/horo" -c user.name=test -c user.email=test@localhost commit --quiet --message "The working tree"

cd "$work/project"
{
  echo 'cmake_minimum_required(VERSION 3.22)'
  echo 'project(mine LANGUAGES CXX)'
  sed -n '/^include(FetchContent)/,/^FetchContent_MakeAvailable/p' "$source_dir/docs/install.md" |
    sed "s#GIT_REPOSITORY URL#GIT_REPOSITORY file://$work/horo#"
  echo 'add_subdirectory(${horo_SOURCE_DIR}/experiments/examples examples)'
  echo 'add_executable(old_path old_path.cpp)'
  echo 'target_link_libraries(old_path PRIVATE horo::horo)'
} >CMakeLists.txt
printf '#include <horo/framework/data/archive.hpp>\nint main() { return horo::Archive().empty() ? 0 : 1; }\n' >old_path.cpp

# Unoptimised, which builds much sooner; the release preset checks the optimised code.
cmake -B build -G Ninja -DCMAKE_BUILD_TYPE=None \
  -DHORO_WARNINGS_AS_ERRORS="${HORO_WARNINGS_AS_ERRORS:-OFF}" --log-level=WARNING >/dev/null
cmake --build build --parallel "$(getconf _NPROCESSORS_ONLN)" -- -k 0 >build.log || { cat build.log && exit 1; }
build/old_path
build/examples/session | grep 'test accuracy'
build/_deps/horo-build/horo check-layer gate --plugin build/examples/libgate.so | grep 'gate passes'
