#!/bin/sh
# How trained-2.tightrope was made. It stands for users' files, so a release never makes it again.
# Afterwards Predict and Certify were pressed on the last finished run in the window, with fresh
# examples, and the project was saved.
set -e
cd "$(dirname "$0")"
rm -f trained-2.tightrope
train() { tightrope train "$@" --lambda 0.01 --checkpoints 3 --out trained-2.tightrope; }
train ../samples/fruit.arff --structure tree --passes 50
train ../samples/words.crfsuite --passes 50
train ../samples/names.conll --passes 50
train ../samples/trees.conllu --structure parse --passes 50
train ../samples/graphs.jsonl --passes 50
train ../samples/fruit.csv --labels colour --keep colour --passes 50
tightrope run trained-2.tightrope --data ../samples/fruit.csv --labels=-2 --set passes=5 \
    --set checkpoints=1 --sweep lambda=0.1,1 --shuffled-control
train synthetic:multi-label:4:3 --examples 30 --passes 5
train synthetic:multi-label:3:2 --examples 10 --passes 3 --time-limit 0
