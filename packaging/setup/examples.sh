#!/usr/bin/env bash
# Installed as bin/twinbench-examples.
set -euo pipefail

if [[ $# -gt 1 || ${1:-} == -* ]]; then
  echo "usage: twinbench-examples [FOLDER]"
  echo "Copies the examples into your own folder, and downloads their real recordings or copies them from FOLDER."
  [[ $1 == -h || $1 == --help ]] && exit 0
  exit 2
fi

shipped=$(dirname "$(realpath "${BASH_SOURCE[0]}")")/../share/twinbench
own=${XDG_DATA_HOME:-$HOME/.local/share}/twinbench/examples
mkdir -p "$own"
tar --create --directory "$shipped/projects" . | tar --extract --skip-old-files --no-same-owner --directory "$own"
echo "The examples are in $own."
"$shipped/setup/data.sh" "$shipped/setup/data.tsv" "$own" "$@"
