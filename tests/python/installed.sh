#!/usr/bin/env bash
# Installs a wheel in a new environment away from the checkout, and tests it there.
# Usage: installed.sh WHEEL [PACKAGE...]. With torch among the packages, its tests run too.
set -euo pipefail
wheel=$(realpath "$1")
tests=$(realpath "$(dirname "$0")")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

(($(stat --format %s "$wheel") < 30000000)) || { echo "$wheel is larger than 30 MB" && exit 1; }
python3 -m venv environment
install() { environment/bin/pip install --quiet --disable-pip-version-check "$@"; }

# NumPy is all that it needs.
install "$wheel"
environment/bin/horo run hierarchy --quiet | grep -E 'map +0\.99'
environment/bin/python -c 'import horo; assert horo.run("classifier").metrics["test_accuracy"] > 0.96'

install pytest scikit-learn pandas matplotlib networkx anndata numba "${@:2}"
PYTHONDONTWRITEBYTECODE=1 environment/bin/pytest --quiet -p no:cacheprovider "$tests"
