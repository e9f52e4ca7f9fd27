"""Scores answers with scikit-learn, and counts entities by the rules of conlleval.

The argument is a JSON file with "truth" and "given": rows of 0 and 1, or sentences of tags.
"""

import json
import sys
from typing import Any

from sklearn import metrics


def label_scores(truth: Any, given: Any, names: Any) -> dict[str, Any]:
    precision, recall, micro, _ = metrics.precision_recall_fscore_support(
        truth, given, average="micro", zero_division=0
    )
    each = metrics.precision_recall_fscore_support(truth, given, labels=names, zero_division=0)
    return {
        "figures": {
            "precision": precision,
            "recall": recall,
            "micro_f1": micro,
            "macro_f1": metrics.f1_score(truth, given, average="macro", zero_division=0),
        },
        "by_label": {str(name): [float(x) for x in row] for name, *row in zip(names, *each)},
    }


def starts(before: str, tag: str) -> bool:
    return tag != "O" and (tag[0] == "B" or before == "O" or before[1:] != tag[1:])


def ends(before: str, tag: str) -> bool:
    return before != "O" and (tag == "O" or starts(before, tag))


def entity_scores(truth: list[str], given: list[str]) -> dict[str, float]:
    """Walks both streams of tags at once, as conlleval does. Each ends with O."""
    right = true_count = given_count = 0
    matching = False
    for true_pair, given_pair in zip(zip(["O"] + truth, truth), zip(["O"] + given, given)):
        if matching and (ends(*true_pair) or ends(*given_pair)):
            right += ends(*true_pair) and ends(*given_pair)
            matching = False
        if starts(*true_pair) and starts(*given_pair):
            matching = true_pair[1][1:] == given_pair[1][1:]
        true_count += starts(*true_pair)
        given_count += starts(*given_pair)
    return {
        "entity_precision": right / max(given_count, 1),
        "entity_recall": right / max(true_count, 1),
        "entity_f1": 2 * right / max(true_count + given_count, 1),
    }


def scores(truth: list[list[Any]], given: list[list[Any]]) -> dict[str, Any]:
    if not isinstance(truth[0][0], str):
        found = label_scores(truth, given, range(len(truth[0])))
        found["figures"]["subset_accuracy"] = metrics.accuracy_score(truth, given)
        return found
    true_tags, given_tags = ([tag for row in rows for tag in row] for rows in (truth, given))
    names = sorted(set(true_tags + given_tags))
    found = label_scores(true_tags, given_tags, names)
    found["figures"]["subset_accuracy"] = metrics.accuracy_score(
        *([" ".join(row) for row in rows] for rows in (truth, given))
    )
    found["figures"] |= entity_scores(
        *([tag for row in rows for tag in row + ["O"]] for rows in (truth, given))
    )
    table = metrics.confusion_matrix(true_tags, given_tags, labels=names).tolist()
    found["confusion"] = {name: dict(zip(names, row)) for name, row in zip(names, table)}
    return found


if __name__ == "__main__":
    with open(sys.argv[1], encoding="utf-8") as file:
        print(json.dumps(scores(**json.load(file))))
