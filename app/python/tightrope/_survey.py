"""Solving many models, and bounding how tight the next one will be."""

from __future__ import annotations

import math
import os
from typing import Any, Iterable, Iterator, Mapping, Optional, Sized

from . import _checks, _drawing, _native
from ._checks import Path
from ._graph import FactorGraph
from ._records import Bounds, Record, parse

_Model = tuple[bytes, Optional[_native.Graph]]
_PART_ENTRIES = 2**21


def _rounded(value: float, away: Any) -> str:
    """To four decimals and on the safe side, so that "at most" and "at least" stay true."""
    return f"{away(value * 1e4) / 1e4:g}"


class Survey(Record):
    """What survey() found, with the keys of `tightrope survey --json`.

    `models` has a row for each model. It draws itself in a notebook.
    """

    models: list[Record]
    counts: Record
    tight_share: float
    integral_share: float
    gaps: Record
    distances: Record
    bounds: Bounds
    warnings: list[str]

    def _lines(self) -> list[str]:
        lines = [f"Tight: {self.counts.tight} of {len(self.models)} models."]
        if self.models:
            distance, not_tight = self.bounds.held_out, self.bounds.not_tight
            lines += [
                "The expected integrality distance is at most "
                f"{_rounded(distance.value, math.ceil)}{' (vacuous)' * distance.vacuous}.",
                "The next model is tight with a chance of at least "
                f"{_rounded(1 - not_tight.value, math.floor)}{' (vacuous)' * not_tight.vacuous}.",
                f"Each fails with a chance of at most {distance.inputs.delta:g}, if the models are "
                "independent draws, and their scorer was not trained or chosen on them.",
            ]
        return lines + [f"Warning: {warning}" for warning in self.warnings]

    def __repr__(self) -> str:
        return "\n".join(self._lines())

    def _repr_pretty_(self, printer: Any, _cycle: bool) -> None:
        printer.text(repr(self))

    def _repr_html_(self) -> str:
        distances = [row.counted_distance for row in self.models]
        picture = _drawing.distance_histogram(distances) if distances else ""
        caption = "Models by integrality distance. One that is unproven counts at its upper bound."
        return _drawing.figure(self._lines(), picture, caption)


def _named(given: Iterable[Any]) -> Iterator[_Model]:
    index = -1
    for index, key in enumerate(given):
        item, place = (given[key], key) if isinstance(given, Mapping) else (key, index)
        name = f"graphs[{place!r}]"
        if isinstance(item, FactorGraph):
            yield os.fsencode(place if isinstance(place, str) else name), item._graph.copy()
        elif isinstance(item, (str, bytes, os.PathLike)):
            yield _checks.path(name, item), None
        else:
            raise ValueError(f"{name} must be a FactorGraph or a path, not {type(item).__name__}")
    if index < 0:
        raise ValueError("graphs is empty")


def _in_parts(models: Iterator[_Model], threads: int | None) -> Iterator[list[_Model]]:
    """Each has a model for every thread, or more if they are small. The next one replaces it."""
    part: list[_Model] = []
    entries = 0
    for name, graph in models:
        part.append((name, graph))
        entries += 0 if graph is None else graph.size()
        if entries >= _PART_ENTRIES and len(part) >= (threads or os.cpu_count() or 1):
            yield part
            part.clear()
            entries = 0
    yield part


def survey(
    graphs: Iterable[FactorGraph | Path] | Mapping[Any, FactorGraph] | Path,
    *,
    delta: float = 0.05,
    only: str | None = None,
    tighten: bool = False,
    with_evidence: bool = False,
    encoding: str = "",
    relaxed_solver: str = "auto",
    exact_solver: str = "auto",
    shard: str | None = None,
    threads: int | None = None,
    time_limit: float | None = None,
    time_limit_each: float | None = None,
) -> Survey:
    """Solves many models on every core, and bounds the integrality distance of the next.

    `graphs` holds models, files or folders, or is one file or folder. Files are read one at a time.
    A dict's keys name its models' rows.
    A generator's models are solved as they come, unless there is a `shard` or a `time_limit`.
    A model that cannot be read, or is stopped, keeps its row and counts against the bounds.

    delta: the chance that each guarantee may fail.
    only: "relaxed" leaves out exact search, and bounds each distance instead.
    with_evidence: applies the evidence file beside each model file.
    shard: "I/N" solves only the I-th of N shares.
    time_limit, time_limit_each: seconds for the whole survey, and for solving one model.

    The other options are those of solve().
    """
    given = [graphs] if isinstance(graphs, (str, bytes, os.PathLike, FactorGraph)) else graphs
    if not isinstance(given, Iterable):
        raise ValueError(f"graphs must hold models or paths, not be {type(graphs).__name__}")
    _checks.choice("only", only, (None, "relaxed"))
    _checks.choice("relaxed_solver", relaxed_solver, _native.relaxed_solvers)
    _checks.choice("exact_solver", exact_solver, _native.exact_solvers)
    if time_limit_each is not None:
        time_limit_each = _checks.number("time_limit_each", time_limit_each, 0)
    request = {
        "delta": _checks.chance("delta", delta),
        "exact": only is None,
        "tighten": bool(tighten),
        "with_evidence": bool(with_evidence),
        "encoding": _checks.text("encoding", encoding),
        "relaxed_solver": relaxed_solver,
        "exact_solver": exact_solver,
        "shard": None if shard is None else _checks.text("shard", shard),
        "time_limit_each": time_limit_each,
    }
    limits = _checks.limits(threads, time_limit)
    # Sharing out time or models needs their number.
    is_whole = isinstance(given, Sized) or shard is not None or time_limit is not None
    parts = iter([list(_named(given))]) if is_whole else _in_parts(_named(given), threads)
    found = Survey(parse(_native.survey(parts, request, limits)))
    _checks.warn(found.warnings)
    return found
