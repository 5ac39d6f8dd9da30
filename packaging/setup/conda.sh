#!/usr/bin/env bash
# usage: conda.sh DESTINATION PROGRAM PACKAGE...
# Installs the packages from conda-forge into DESTINATION, unless it has bin/PROGRAM already.
set -euo pipefail

destination=$1
[[ -x $destination/bin/$2 ]] && exit 0
shift 2
tool=$(command -v micromamba mamba conda | head -n 1) || true
if [[ -z $tool ]]; then
  echo "This takes $* from conda-forge. Put micromamba, mamba or conda on the PATH." >&2
  exit 1
fi
echo "Installing $* from conda-forge" >&2
"$tool" create --yes --quiet --prefix "$destination" --override-channels --channel conda-forge "$@"
