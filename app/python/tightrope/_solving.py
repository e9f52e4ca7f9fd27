"""Solving one model, and checking a proof of the answer."""

from __future__ import annotations

from typing import Any, Iterable, Mapping, Sequence

import numpy as np

from . import _checks, _drawing, _native
from ._checks import Floats, Path
from ._graph import FactorGraph, snapshot
from ._records import Exact, Record, Relaxed, Rounded, parse


def _digits(value: float | None) -> str:
    return "none" if value is None else f"{value:.10g}"


class Answer(Record):
    """What solve() found, with the keys of `tightrope solve --json`. It draws itself in a notebook.

    A number that does not exist or is not proven is None. Assignments are arrays. Marginals are an
    (n, k) array, or a list of arrays if the variables' numbers of states differ.
    """

    variables: int
    factors: int
    relaxed: Relaxed | None
    exact: Exact | None
    rounded: Rounded | None
    tight: bool | None
    integrality_gap: float | None
    integrality_distance: float | None
    distance_bounds: list[float] | None
    warnings: list[str]
    graph: FactorGraph
    """The model as it was solved."""

    def _lines(self) -> list[str]:
        sides = {"relaxed": self.relaxed, "exact": self.exact}
        if any(side and side.status == "infeasible" for side in sides.values()):
            verdict = "Infeasible: no assignment is allowed."
        elif self.tight is None:
            verdict = "Whether the relaxation is tight is not proven."
        elif self.tight or self.integrality_gap is None:
            verdict = f"The relaxation is {'tight' if self.tight else 'not tight'}."
        else:
            verdict = (
                f"The relaxation is not tight: the gap is {self.integrality_gap:.6g}, "
                f"and the distance {self.integrality_distance:.4g}."
            )
        lines = [verdict]
        for name, side in sides.items():
            if side and side.status == "stopped":
                lines.append(
                    f"{name}: stopped at {_digits(side.value)}, "
                    f"with the upper bound {_digits(side.upper_bound)}"
                )
            elif side and side.status == "optimal":
                lines.append(f"{name}: {_digits(side.value)}")
        if self.relaxed and self.relaxed.status == "optimal":
            lines.append(f"fractional: {self.relaxed.fractional_variables} of {self.variables}")
        return lines

    def __repr__(self) -> str:
        return "\n".join(self._lines())

    def _repr_pretty_(self, printer: Any, _cycle: bool) -> None:
        printer.text(repr(self))

    def _repr_html_(self) -> str:
        shares: Sequence[Floats] = []
        if self.relaxed and self.relaxed.marginals is not None:
            shares = list(self.relaxed.marginals)
        elif self.exact and self.exact.assignment is not None:
            pairs = zip(self.graph.states, self.exact.assignment)
            shares = [1.0 * (np.arange(count) == state) for count, state in pairs]
        picture = _drawing.model_picture(self.graph, shares) if shares else ("", "")
        return _drawing.figure(self._lines(), *picture)


def _by_variable(graph: FactorGraph, flat: Floats) -> Floats | list[Floats]:
    states = graph.states
    if states.min(initial=_checks.LARGEST_INT) >= states.max(initial=0):
        return flat.reshape(len(states), states.max(initial=0))
    return np.split(flat, np.cumsum(states)[:-1])


def _with_evidence(graph: FactorGraph, clamp: Any, forbid: Any) -> FactorGraph:
    model = snapshot(graph)
    for name, given, rule_out in (("clamp", clamp, model.clamp), ("forbid", forbid, model.forbid)):
        try:
            for variable, state in given.items() if isinstance(given, Mapping) else given:
                rule_out(variable, state)
        except (TypeError, ValueError) as error:
            raise ValueError(f"{name} takes pairs of a variable and a state: {error}") from None
    return model


Evidence = Mapping[Any, Any] | Iterable[tuple[int | str, int | str]]


def solve(
    graph: FactorGraph,
    *,
    only: str | None = None,
    tighten: bool = False,
    clamp: Evidence = (),
    forbid: Evidence = (),
    best: int | None = None,
    persistency: bool = False,
    explain: bool = False,
    state_costs: bool = False,
    probabilities: bool = False,
    proof: Path | None = None,
    rounding: str = "largest",
    polish: bool = False,
    draws: int = 200,
    relaxed_solver: str = "auto",
    exact_solver: str = "auto",
    stages: bool = False,
    seed: int = 0,
    threads: int | None = None,
    time_limit: float | None = None,
) -> Answer:
    """Solves a model's relaxation and the model itself, and compares them.

    The options are the flags of `tightrope solve`:

    only: "relaxed" or "exact" leaves out the other side, and whatever needs it.
    tighten: adds violated cycles and clusters until none is left.
    clamp, forbid: evidence for this call alone, as {variable: state} or as pairs.
    best: also lists so many of the best assignments.
    persistency: also finds the states that some best assignment takes.
    explain: also finds where the best assignment loses points, or why there is none.
    state_costs: also finds what insisting on each state would cost.
    probabilities: also finds log Z and each variable's distribution.
    proof: a file in which to write a proof, which check() redoes.
    rounding, polish, draws, seed: how the marginals are rounded.
    relaxed_solver, exact_solver: who solves each side.
    stages: also says where the time went.
    threads: every core by default. The answer does not depend on it.
    time_limit: seconds, after which the best answer so far comes back as "stopped".
    """
    model = _with_evidence(graph, clamp, forbid)
    _checks.choice("only", only, (None, "relaxed", "exact"))
    _checks.choice("rounding", rounding, _native.rounding_schemes)
    _checks.choice("relaxed_solver", relaxed_solver, _native.relaxed_solvers)
    _checks.choice("exact_solver", exact_solver, _native.exact_solvers)
    of_exact = dict(best=best, persistency=persistency, explain=explain, state_costs=state_costs)
    needs: dict[str | None, dict[str, Any]] = {"relaxed": of_exact, "exact": {"tighten": tighten}}
    for name, value in needs.get(only, {}).items():
        if value:
            raise ValueError(f"{name} needs the side that only={only!r} leaves out")
    request = {
        "only": only or "",
        "tighten": bool(tighten),
        "best": 0 if best is None else _checks.whole("best", best, 1),
        "persistency": bool(persistency),
        "explain": bool(explain),
        "state_costs": bool(state_costs),
        "probabilities": bool(probabilities),
        "proof": None if proof is None else _checks.path("proof", proof),
        "rounding": rounding,
        "polish": bool(polish),
        "draws": _checks.whole("draws", draws, 1, 100_000_000),
        "relaxed_solver": relaxed_solver,
        "exact_solver": exact_solver,
        "stages": bool(stages),
        "seed": _checks.whole("seed", seed, 0, 2**64 - 1),
    }
    limits = _checks.limits(threads, time_limit)
    text, marginals, exact, rounded = _native.solve(model._graph, request, limits)

    answer = Answer(parse(text))
    answer.graph = model
    if answer.relaxed:
        flat = None if marginals is None else np.frombuffer(marginals)
        answer.relaxed["marginals"] = None if flat is None else _by_variable(model, flat)
    for side, states in ((answer.exact, exact), (answer.rounded, rounded)):
        if side:
            side["assignment"] = None if states is None else np.frombuffer(states, np.int32)
    for listed in answer.get("best") or ():
        listed["assignment"] = np.array(listed["assignment"], np.int32)
    if (chances := answer.get("probabilities")) and chances["marginals"]:
        chances["marginals"] = _by_variable(model, np.concatenate(chances["marginals"]))
    _checks.warn(answer.warnings)
    return answer


class Verdict(Record):
    """What check() found, with the keys of `tightrope check --json`. It is true if it is valid."""

    valid: bool
    upper_bound: float | None
    value: float | None
    optimal: bool
    infeasible: bool

    def __bool__(self) -> bool:
        return self.valid


def check(
    graph: FactorGraph, proof: Path, *, clamp: Evidence = (), forbid: Evidence = ()
) -> Verdict:
    """Redoes a proof for this model in exact arithmetic, without the solvers.

    A proof that does not hold is not `valid`, and the verdict has its `line` and the `reason`.
    """
    model = _with_evidence(graph, clamp, forbid)
    return Verdict(parse(_native.check(model._graph, _checks.existing_path("proof", proof))))
