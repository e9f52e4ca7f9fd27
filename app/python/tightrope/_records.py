"""Results, with the keys that the command line prints as JSON."""

from __future__ import annotations

import json
from typing import Any, Sequence

from ._checks import Floats, Ints


class Record(dict[str, Any]):
    """A dict whose keys are also attributes: `bounds["held-out"]` is `bounds.held_out`."""

    def __getattr__(self, name: str) -> Any:
        for key in (name, name.replace("_", "-")):
            if key in self:
                return self[key]
        raise AttributeError(f"there is no {name!r} here; there are {', '.join(self)}")

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *(key.replace("-", "_") for key in self)]


def parse(text: str) -> Record:
    record: Record = json.loads(text, object_hook=Record)
    return record


# These classes only tell type checkers and editors the fields of the records within a result.


class Relaxed(Record):
    status: str
    value: float | None
    upper_bound: float | None
    integral: bool | None
    fractional_variables: int | None
    marginals: Floats | Sequence[Floats] | None
    solver: str
    seconds: float
    stop_reason: str | None


class Exact(Record):
    status: str
    value: float | None
    upper_bound: float | None
    assignment: Ints | None
    solver: str
    seconds: float
    stop_reason: str | None


class Rounded(Record):
    feasible: bool
    value: float | None
    assignment: Ints
    distance_to_exact: float | None
    scheme: str


class Bound(Record):
    value: float
    vacuous: bool
    vacuous_from: float
    guarantee: bool
    unmet: list[str]
    examples_needed: int | None


class Bounds(Record):
    held_out: Bound
    held_out_error: Bound
    anytime: Bound
    not_tight: Bound
