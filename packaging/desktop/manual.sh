#!/usr/bin/env bash
# usage: manual.sh CLI OUTPUT
# Writes the command line's man page from what it says of itself.
set -euo pipefail

cli=$1

verbatim() {
  echo .nf
  sed 's/\\/\\e/g; s/-/\\-/g; s/^/\\\&/'
  echo .fi
}

{
  printf '%s\n' '.TH TWINBENCH-CLI 1' '.SH NAME' 'twinbench-cli \- digital twins of robot actuators, with no display' \
    '.SH DESCRIPTION'
  "$cli" --help | verbatim
  echo '.SH COMMANDS'
  "$cli" --help | sed -n 's/^  \([a-z][^ ]*\).*/\1/p' | while read -r command; do
    echo ".SS $command"
    "$cli" "$command" --help | verbatim
  done
  printf '%s\n' '.SH SEE ALSO' '.BR twinbench (1)'
} >"$2"
