#!/usr/bin/env bash
# Writes the synthetic recordings in this folder again. They stand in for the paper's, which are not public.
# The "hardware" is the twin with assumed errors in four parameters, and assumed noise.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
cli=${TWINBENCH_CLI:-../../build/release/bin/twinbench-cli}
destination=${1:-recordings}

seed=0
for name in link-steps link-ramps flange-steps flange-ramps; do
  seed=$((seed + 1))
  [[ $name == *-steps ]] && rate=200 || rate=50
  # Written beside its place first, because the experiment reads the recording that is being replaced.
  "$cli" synthesize "$name.toml" --csv "$destination/new.csv" --rate "$rate" --seed "$seed" \
    --set motor.inertia=9e-4 --set friction.coulomb=0.3 --set friction.viscous=0.02 --set drive.bus_voltage=46.5 \
    --noise position=0.2mrad --noise velocity=0.02 --noise torque=0.15
  mv "$destination/new.csv" "$destination/synthetic-$name.csv"
done
