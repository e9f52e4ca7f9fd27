#!/bin/sh
# How paused-2.tightrope was made: a run of each trainer, stopped part of the way through.
# It stands for users' files, so a release never makes it again.
set -e
cd "$(dirname "$0")"
rm -f paused-2.tightrope
train() { tightrope train "$@" --checkpoints 4 --threads 1 --time-limit 0.1 --out paused-2.tightrope; }
train synthetic:multi-label:4:3 --examples 30 --lambda 0.0001 --gap 1e-9 --passes 5000
train synthetic:multi-label:4:3 --examples 30 --trainer subgradient --passes 5000
train synthetic:sets:6:2 --examples 10 --trainer max-random --passes 10000
