"""Prints CRFsuite's entity F1 on a test file, with the word features of Tightrope's tagger.

Usage: crfsuite.py TRAIN TEST. Each file has a word and its BIO tag on a line. The penalties are
not tuned.
"""

import gzip
import itertools
import sys
import tempfile

import pycrfsuite

Sentence = list[list[str]]


def read_sentences(path: str) -> list[Sentence]:
    with gzip.open(path) if path.endswith(".gz") else open(path, "rb") as lines:
        rows = [line.decode().split() for line in lines]
    return [list(words) for filled, words in itertools.groupby(rows, bool) if filled]


def shape_of(word: str) -> str:
    kinds = ("X" if c.isupper() else "9" if c.isdigit() else "x" if c.isalpha() else c
             for c in word)
    return "".join(kind for kind, _ in itertools.groupby(kinds))


def features_of(sentence: Sentence) -> list[list[str]]:
    words = ["<start>"] * 2 + [row[0].lower() for row in sentence] + ["<end>"] * 2
    items = []
    for at, row in enumerate(sentence, 2):
        word = words[at]
        item = ["bias", f"shape={shape_of(row[0])}"]
        item += [f"word{step}={words[at + step]}" for step in range(-2, 3)]
        item += [f"suffix{step}={words[at + step][-2:]}" for step in (-1, 1)]
        for length in range(1, min(4, len(word)) + 1):
            item += [f"prefix={word[:length]}", f"suffix={word[-length:]}"]
        items.append(item)
    items[0].append("first")
    items[-1].append("last")
    return items


def entities_of(tags: list[str]) -> set[tuple[int, int, str]]:
    """As conlleval counts them: an I that continues nothing starts an entity."""
    entities = set()
    start = 0
    for end, tag in enumerate(tags[1:] + ["O"], 1):
        if tag != "I" + tags[end - 1][1:]:
            if tags[end - 1] != "O":
                entities.add((start, end, tags[end - 1][2:]))
            start = end
    return entities


def main(train: str, test: str) -> None:
    trainer = pycrfsuite.Trainer(verbose=False)
    for sentence in read_sentences(train):
        trainer.append(features_of(sentence), [row[-1] for row in sentence])
    trainer.set_params({"c1": 0.1, "c2": 0.1, "max_iterations": 100,
                        "feature.possible_transitions": True})
    tagger = pycrfsuite.Tagger()
    with tempfile.NamedTemporaryFile() as model:
        trainer.train(model.name)
        tagger.open(model.name)
    right = either = 0
    for sentence in read_sentences(test):
        true = entities_of([row[-1] for row in sentence])
        found = entities_of(tagger.tag(features_of(sentence)))
        right += len(true & found)
        either += len(true) + len(found)
    print(2 * right / max(either, 1))


if __name__ == "__main__":
    main(*sys.argv[1:])
