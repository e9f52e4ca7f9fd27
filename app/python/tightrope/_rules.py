"""Wide factors are given by a rule and not by a table, so they can hold any number of variables.

A rule speaks of its variables by their positions in the scope. It is hard unless it has a `cost`.
Its `weights` or `values` give a whole number to each state: either a list for each variable, or
one number for each variable, which its state's index multiplies. By default they are the indices.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any, ClassVar, Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike

from . import _checks

_LARGEST_SUM = 2**60


def _state_numbers(name: str, given: Any, states: Sequence[int]) -> list[list[int]]:
    if given is None:
        given = [1] * len(states)
    if not hasattr(given, "__len__") or len(given) != len(states):
        raise ValueError(f"{name} must have an entry for each of the {len(states)} variables")
    rows = []
    for position, (entry, count) in enumerate(zip(given, states)):
        own = _checks.numeric(f"{name}[{position}]", entry)
        _checks.require_shape(f"{name}[{position}]", own, (), (count,))
        most = _LARGEST_SUM // (1 if own.ndim else count)
        own = _checks.integers(f"{name}[{position}]", own, -most, most).astype(np.int64)
        rows.append((own if own.ndim else own * np.arange(count)).tolist())
    return rows


def _score(name: str, value: ArrayLike) -> float:
    score = _checks.scores(name, value)
    _checks.require_shape(name, score, ())
    return float(score)


class Rule:
    """The base of all rules. FactorGraph.add_wide_factor takes one."""

    _kind: ClassVar[str]

    def _fields(self, states: Sequence[int]) -> dict[str, Any]:
        """Checked for variables with these numbers of states, under the engine's names."""
        raise NotImplementedError


@dataclass(frozen=True)
class SumRule(Rule):
    """The weights of the chosen states sum to between `least` and `most`.

    On binary variables the default weights make it a count. `growth` says how the cost grows with
    the distance from the range: "fixed", "linear" or "quadratic". If it is `negated`, the sum must
    lie outside the range.
    """

    weights: ArrayLike | None = None
    least: int | None = None
    most: int | None = None
    cost: float = math.inf
    growth: str = "fixed"
    negated: bool = False
    _kind = "sum"

    def _fields(self, states: Sequence[int]) -> dict[str, Any]:
        growths = ("fixed", "linear", "quadratic")
        _checks.choice("growth", self.growth, growths)
        ends = {"least": self.least, "most": self.most}
        return {
            "weights": _state_numbers("weights", self.weights, states),
            "cost": _checks.number("cost", self.cost, 0),
            "growth": growths.index(self.growth),
            "negated": bool(self.negated),
            **{
                name: _checks.whole(name, end, -_LARGEST_SUM, _LARGEST_SUM)
                for name, end in ends.items()
                if end is not None
            },
        }


@dataclass(frozen=True)
class ParityRule(Rule):
    """The weights of the chosen states sum to an even number, or to an `odd` one."""

    weights: ArrayLike | None = None
    odd: bool = False
    cost: float = math.inf
    _kind = "parity"

    def _fields(self, states: Sequence[int]) -> dict[str, Any]:
        return {
            "weights": _state_numbers("weights", self.weights, states),
            "odd": bool(self.odd),
            "cost": _checks.number("cost", self.cost, 0),
        }


@dataclass(frozen=True)
class AllDifferentRule(Rule):
    """No two variables take states with the same value. A negative value clashes with nothing.

    The cost is paid for each variable that would have to change, or with `charges_pairs` for each
    pair that clashes.
    """

    values: ArrayLike | None = None
    cost: float = math.inf
    charges_pairs: bool = False
    _kind = "all-different"

    def _fields(self, states: Sequence[int]) -> dict[str, Any]:
        return {
            "values": _state_numbers("values", self.values, states),
            "cost": _checks.number("cost", self.cost, 0),
            "charges_pairs": bool(self.charges_pairs),
        }


@dataclass(frozen=True)
class CardinalityRule(Rule):
    """`quotas` maps a value to the least and the most variables that may take it.

    The cost is paid for the shortage plus the excess, or with `charges_larger` for the larger.
    """

    quotas: Mapping[int, tuple[int, int]]
    values: ArrayLike | None = None
    cost: float = math.inf
    charges_larger: bool = False
    _kind = "cardinality"

    def _fields(self, states: Sequence[int]) -> dict[str, Any]:
        if not isinstance(self.quotas, Mapping):
            raise ValueError("quotas must map each value to a pair (least, most)")
        quotas = []
        for value, given in self.quotas.items():
            ends = _checks.indices(f"quotas[{value!r}]", given, _checks.LARGEST_INT)
            _checks.require_shape(f"quotas[{value!r}]", ends, (2,))
            key = _checks.whole("a key of quotas", value, -_LARGEST_SUM, _LARGEST_SUM)
            quotas.append((key, *ends.tolist()))
        return {
            "quotas": quotas,
            "values": _state_numbers("values", self.values, states),
            "cost": _checks.number("cost", self.cost, 0),
            "charges_larger": bool(self.charges_larger),
        }


@dataclass(frozen=True)
class Automaton(Rule):
    """The states, read in the scope's order, lead from a start to an end.

    `starts` and `ends` give each node the score of starting or ending there, or -inf. Each of the
    `transitions` is (node, state that is read, next node). `scores` has one for each transition.
    """

    starts: ArrayLike
    ends: ArrayLike
    transitions: ArrayLike
    scores: ArrayLike | None = None
    _kind = "automaton"

    def _fields(self, states: Sequence[int]) -> dict[str, Any]:
        starts, ends = _checks.scores("starts", self.starts), _checks.scores("ends", self.ends)
        _checks.require_shape("starts", starts, ("nodes",))
        _checks.require_shape("ends", ends, starts.shape)
        moves = _checks.numeric("transitions", self.transitions)
        _checks.require_shape("transitions", moves, ("t", 3))
        counts = [len(starts), max(states, default=0), len(starts)]
        moves = _checks.indices("transitions", moves, counts)
        given = np.zeros(len(moves)) if self.scores is None else self.scores
        scores = _checks.scores("scores", given)
        _checks.require_shape("scores", scores, (len(moves),))
        return {
            "starts": starts.tolist(),
            "ends": ends.tolist(),
            "transitions": [(*move, score) for move, score in zip(moves.tolist(), scores.tolist())],
        }


@dataclass(frozen=True)
class SparseTable(Rule):
    """Each row of `states` has its own one of the `scores`. All other entries score `otherwise`."""

    states: ArrayLike
    scores: ArrayLike
    otherwise: float = 0.0
    _kind = "sparse-table"

    def _fields(self, states: Sequence[int]) -> dict[str, Any]:
        listed = _checks.numeric("states", self.states)
        _checks.require_shape("states", listed, ("rows", len(states)))
        scores = _checks.scores("scores", self.scores)
        _checks.require_shape("scores", scores, (len(listed),))
        return {
            "states": _checks.indices("states", listed, states).ravel().tolist(),
            "scores": scores.tolist(),
            "otherwise": _score("otherwise", self.otherwise),
        }
