#!/bin/sh
# How the runs of worked-2.tightrope were made. It stands for users' files, so a release never makes
# it again. Afterwards the engine added the frustrated triangle, with a trial, a scenario, its answer,
# its three best assignments and a sweep, as the window saves them.
set -e
cd "$(dirname "$0")"
rm -f worked-2.tightrope
train() { tightrope train "$@" --checkpoints 2 --threads 1 --out worked-2.tightrope; }
train ../samples/names.conll --structure skip-chain --constraints bio --passes 50
train synthetic:multi-label:4:3 --examples 30 --tune lambda=0.1,1 --tune-folds 2 --costs balanced
train synthetic:multi-label:4:3 --examples 60 --trainer proximal --lambda 1e-6 --gap 1e-12 \
    --passes 2000 --time-limit 0.05
train synthetic:multi-label:6:4 --examples 300 --tune lambda=0.01,0.001,0.0001 --tune-folds 8 \
    --passes 20 --time-limit 0.1
tightrope run worked-2.tightrope --data ../samples/fruit.csv --labels=-2 --set passes=5 \
    --set checkpoints=1 --sweep lambda=0.1,1 --time-limit 0
tightrope run worked-2.tightrope --extend --sweep lambda=10 --time-limit 0
