"""Works a run's figures out again with NumPy and SciPy, from exported files alone.

`hinge WEIGHTS.csv WEIGHTS.npz EXAMPLES.json` prints the mean hinge by each file, trying every
labelling. An example has `inputs`, a map of features for each item or one for a table's row; its
`truth`; and, unless it is a row, `edges` of two items and their features.
`paired RUNS.csv FIGURE` prints the p of a paired t-test between two settings, and the half-width
of the first one's 95% interval.
"""

import csv
import itertools
import json
import sys
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
from scipy import stats

Example = dict[str, Any]
Labelling = Sequence[str]


def scaled(file: Any, given: dict[str, float | None], prefix: str = "") -> Any:
    x = np.array([given.get(name, 0) for name in file[prefix + "features"]], dtype=float)
    x = np.where(np.isnan(x), file[prefix + "fill"], x)
    x = (x - file[prefix + "offset"]) * file[prefix + "factor"]
    return x / np.linalg.norm(x) if file["scale"] == "unit" and x.any() else x


def score_by_arrays(file: Any, example: Example, labelling: Labelling) -> float:
    names = list(file["labels"])
    own = [file["coefficients"] @ scaled(file, x) + file["bias"] for x in example["inputs"]]
    if "edges" in example:
        y = [names.index(label) for label in labelling]
        score = sum(scores[label] for scores, label in zip(own, y))
        for one, other, features in example["edges"]:
            score += file["transitions"][y[one], y[other]]
            coefficients = file["edge_coefficients"][:, y[one], y[other]]
            score += scaled(file, features, "edge_") @ coefficients
        return float(score + (file["first"][y[0]] + file["last"][y[-1]] if "first" in file else 0))
    score = sum(own[0][names.index(label)] for label in labelling if label)
    weights = iter(file["pair_weights"])
    for pair in file["pairs"]:
        one, other = (
            [name for name in names if name in example["states"][label]] for label in pair
        )
        for both in itertools.product(one, other):
            score += next(weights) * (both == tuple(labelling[label] for label in pair))
    return float(score)


def score_by_names(rows: list[dict[str, str]], example: Example, labelling: Labelling) -> float:
    weights = {row["name"]: float(row["weight"]) for row in rows}

    def linear(start: str, given: dict[str, float | None]) -> float:
        own = [row for row in rows if row["name"] == f"{start}: {row['feature']}" and row["scale"]]
        columns: dict[str, Any] = {
            key: np.array([float(row[key]) for row in own])
            for key in ("weight", "fill", "offset", "factor")
        }
        columns.update(features=[row["feature"] for row in own], scale=rows[0]["scale"])
        return float(columns["weight"] @ scaled(columns, given)) + weights[f"{start}: bias"]

    if "edges" not in example:
        pairs = itertools.permutations(labelling, 2)
        own = sum(linear(label, example["inputs"][0]) for label in labelling if label)
        return own + sum(weights.get(f"{one} with {other}", 0) for one, other in pairs)
    return (
        sum(linear(label, x) for label, x in zip(labelling, example["inputs"]))
        + sum(linear(f"{labelling[i]} to {labelling[j]}", x) for i, j, x in example["edges"])
        + weights.get(f"{labelling[0]}: first item", 0)
        + weights.get(f"{labelling[-1]}: last item", 0)
    )


def mean_hinge(score: Callable[[Example, Labelling], float], examples: list[Example]) -> float:
    hinges = [
        max(
            score(example, y) + np.mean([a != b for a, b in zip(y, example["truth"])])
            for y in itertools.product(*example["states"])
        )
        - score(example, example["truth"])
        for example in examples
    ]
    return float(np.mean(hinges))


def hinges(table: str, archive: str, examples: str) -> list[float]:
    with open(table, newline="") as rows, open(examples) as file:
        scores = (
            partial(score_by_names, list(csv.DictReader(rows))),
            partial(score_by_arrays, dict(np.load(archive))),
        )
        listed = json.load(file)
    return [mean_hinge(score, listed) for score in scores]


def paired(runs: str, figure: str) -> list[float]:
    with open(runs, newline="") as file:
        first, second = np.reshape([float(row[figure]) for row in csv.DictReader(file)], (-1, 2)).T
    margin = stats.t.ppf(0.975, len(first) - 1) * stats.sem(first)
    return [float(stats.ttest_rel(first, second).pvalue), float(margin)]


if __name__ == "__main__":
    print(json.dumps(hinges(*sys.argv[2:]) if sys.argv[1] == "hinge" else paired(*sys.argv[2:])))
