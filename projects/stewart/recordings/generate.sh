#!/usr/bin/env bash
# Writes the synthetic recording in this folder again. It stands in for the paper's, which is not public.
# The "hardware" is the twin with a heavier payload, a late start and noisy load cells, all assumed.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
cli=${TWINBENCH_CLI:-../../build/release/bin/twinbench-cli}
destination=${1:-recordings}

"$cli" synthesize motion.toml --csv "$destination/all.csv" --rate 200 --seed 1 \
  --set body.payload.mass=102 --set body.payload.com_y=2mm --set control.delay=40ms --noise torque=1.5
cut -d, -f1,5,9,13,17,21,25 "$destination/all.csv" >"$destination/synthetic-load-cells.csv"
rm "$destination/all.csv"
