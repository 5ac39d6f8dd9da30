#!/usr/bin/env bash
# usage: outside.sh DESTINATION
# Installs the programs in which exported twins are tested: stock MuJoCo, for C and Python, and FMPy.
set -euo pipefail

[[ -x $1/bin/fmpy ]] && exit 0
tool=$(command -v micromamba mamba conda | head -n 1) || true
if [[ -z $tool ]]; then
  echo "These tests take MuJoCo and FMPy from conda-forge. Put micromamba, mamba or conda on the PATH." >&2
  exit 1
fi
echo "Installing MuJoCo and FMPy from conda-forge" >&2
"$tool" create --yes --quiet --prefix "$1" --override-channels --channel conda-forge \
  python=3.12 mujoco-python=3.12 fmpy=0.3.20
