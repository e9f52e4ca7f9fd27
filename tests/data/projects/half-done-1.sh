#!/bin/sh
# How version 0.1.0 made half-done-1.tightrope: an experiment, stopped before its last runs began.
# It stands for users' files, so a release never makes it again.
set -e
cd "$(dirname "$0")"
rm -f half-done-1.tightrope
tightrope run half-done-1.tightrope --data ../samples/fruit.csv --labels=-2 --seeds 3 \
    --set trainer=subgradient --set passes=100000 --set checkpoints=1 --threads 1 --time-limit 0.15
