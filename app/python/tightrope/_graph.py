"""Factor graphs, from and to numpy arrays and files."""

from __future__ import annotations

import math
from typing import Any, Sequence

import numpy as np
from numpy.typing import ArrayLike

from . import _checks, _native
from ._checks import Floats, Ints, Path
from ._rules import Rule


class FactorGraph:
    """Discrete variables, factors that give additive scores over them, and evidence.

    The best assignment has the highest total score, and a score of -inf forbids an entry.
    Variables, states and factors are numbered from 0. Where one variable or state is asked for,
    its name will do too. A graph may be copied, compared and pickled, and edited while another
    thread solves it: that solve sees the graph as it was.
    """

    def __init__(self) -> None:
        self._graph = _native.Graph()

    @classmethod
    def _of(cls, native: _native.Graph) -> FactorGraph:
        graph = cls()
        graph._graph = native
        return graph

    def add_variable(self, states: int | Sequence[str], name: str = "") -> int:
        """Adds a variable with this many states, or with states of these names, and numbers it."""
        _checks.text("name", name)
        names = []
        if isinstance(states, (list, tuple, np.ndarray)):
            given = np.array(states, object).flat
            names = [_checks.text("each of states", state) for state in given]
        count = _checks.whole("states", len(names) if names else states, 1)
        variable = self._graph.add_variables(np.array([count], np.int32))
        self._graph.name_variable(variable, name, names)
        return variable

    def add_variables(self, states: ArrayLike) -> range:
        """Adds a variable for each number of states, and returns their numbers."""
        counts = _checks.integers("states", states, 1, _checks.LARGEST_INT).astype(np.int32)
        _checks.require_shape("states", counts, ("n",))
        first = self._graph.add_variables(counts)
        return range(first, first + len(counts))

    def add_factor(self, scope: ArrayLike, array: ArrayLike, name: str = "") -> int:
        """Adds a table of scores with an axis for each variable of the scope, and numbers it."""
        _checks.text("name", name)
        variables = self._scope(scope)
        factor = self._graph.add_factors(1, variables, 1, self._table(variables, array))
        self._graph.name_factor(factor, name)
        return factor

    def add_factors(self, scopes: ArrayLike, tables: ArrayLike) -> range:
        """Adds a factor for each row of `scopes`, and returns their numbers.

        `tables` holds one for each row, or is a single table that is stored once for them all.
        """
        rows = _checks.scopes("scopes", scopes, self.variable_count, ("m", "arity"))
        scores = _checks.scores("tables", tables)
        if len(rows) == 0:
            return range(self.factor_count, self.factor_count)
        shapes = self.states[rows]
        _checks.require("scopes", rows, shapes == shapes[0], "as large as its like in scopes[0]")
        shape = tuple(shapes[0].tolist())
        _checks.require_shape("tables", scores, shape, (len(rows), *shape))
        table_count = 1 if scores.shape == shape else len(rows)
        first = self._graph.add_factors(len(rows), rows, table_count, scores)
        return range(first, first + len(rows))

    def add_wide_factor(self, scope: ArrayLike, rule: Rule, name: str = "") -> int:
        """Adds a factor that is given by a rule, such as SumRule(most=1), and numbers it."""
        _checks.text("name", name)
        variables = self._scope(scope)
        if not isinstance(rule, Rule):
            raise ValueError(f"rule must be a rule such as SumRule(most=1), not {rule!r}")
        fields = rule._fields(self._shape(variables))
        try:
            factor = self._graph.add_rule(variables, rule._kind, fields)
        except ValueError as error:
            raise ValueError(f"rule: {error}") from None
        self._graph.name_factor(factor, name)
        return factor

    def set_table(self, factor: int, array: ArrayLike) -> None:
        """Gives one factor new scores. Those that shared its table keep the old ones."""
        self._graph.set_table(self._factor(factor), self._table(self.scope(factor), array))

    def clamp(self, variable: int | str, state: int | str) -> None:
        """Rules out every other state of the variable."""
        self._graph.clamp(*self._state(variable, state))

    def forbid(self, variable: int | str, state: int | str) -> None:
        """Rules out one state."""
        self._graph.forbid(*self._state(variable, state))

    def clear_evidence(self, variable: int | str) -> None:
        """Undoes clamp() and forbid() for one variable."""
        self._graph.clear_evidence(self._variable(variable))

    @property
    def variable_count(self) -> int:
        """The number of variables."""
        return self._graph.variable_count()

    @property
    def factor_count(self) -> int:
        """The number of factors."""
        return self._graph.factor_count()

    @property
    def states(self) -> Ints:
        """Each variable's number of states."""
        return np.frombuffer(self._graph.state_counts(), np.int32)

    @property
    def ruled_out(self) -> list[tuple[int, int]]:
        """The evidence, as the pairs of variable and state that it rules out."""
        return sorted(self._graph.ruled_out())

    def scope(self, factor: int) -> Ints:
        """A factor's variables."""
        return np.frombuffer(self._graph.scope(self._factor(factor)), np.int32)

    def table(self, factor: int) -> Floats:
        """A copy of a factor's scores. A wide factor's are worked out, if they are few enough."""
        entries = np.frombuffer(self._graph.table(self._factor(factor)))
        return entries.reshape(self._shape(self.scope(factor)))

    def is_wide(self, factor: int) -> bool:
        """Whether a factor is given by a rule."""
        return self._graph.is_wide(self._factor(factor))

    def variable_name(self, variable: int) -> str:
        """Its name, or one such as "x3"."""
        return self._graph.variable_name(self._variable(variable))

    def state_name(self, variable: int | str, state: int) -> str:
        """Its name, or its index as text."""
        return self._graph.state_name(*self._state(variable, state))

    def factor_name(self, factor: int) -> str:
        """Its name, or one such as "f0"."""
        return self._graph.factor_name(self._factor(factor))

    def score(self, assignment: ArrayLike) -> float:
        """The total score of a state for each variable; -inf if that is not allowed."""
        states = _checks.numeric("assignment", assignment)
        _checks.require_shape("assignment", states, (self.variable_count,))
        return self._graph.score(_checks.indices("assignment", states, self.states))

    def to_pairwise(self) -> tuple[Floats, Ints, Floats]:
        """The unaries, edges and tables from which pairwise() makes a model with the same scores.

        Evidence becomes -inf, as do the states that pad a variable to the size of the largest.
        Raises ValueError if a factor has more than two variables.
        """
        graph = self.copy()
        counts = graph.states
        width = int(counts.max(initial=1))
        unaries = np.where(np.arange(width) < counts[:, None], 0.0, -math.inf)
        scopes = [graph.scope(factor) for factor in range(graph.factor_count)]
        edges = np.array([scope for scope in scopes if len(scope) == 2], np.int32).reshape(-1, 2)
        tables = np.zeros((len(edges), width, width))
        unfilled = iter(tables)
        for factor, scope in enumerate(scopes):
            if len(scope) > 2 or len(counts) == 0:
                raise ValueError(f"factor {factor} has {len(scope)} variables, and not 1 or 2")
            table = graph.table(factor)
            if len(scope) == 2:
                next(unfilled)[: table.shape[0], : table.shape[1]] = table
            else:
                variable = scope[0] if len(scope) else 0  # Any variable can carry a constant.
                unaries[variable, : counts[variable]] += table
        for variable, state in graph.ruled_out:
            unaries[variable, state] = -math.inf
        if (bound := graph._graph.score_to_beat()) is not None:
            _checks.warn([f"the arrays leave out the rule that scores must pass {bound}"])
        return unaries, edges, tables

    def copy(self) -> FactorGraph:
        """An independent graph. Nothing is copied until one of the two is edited."""
        return self._of(self._graph.copy())

    def __copy__(self) -> FactorGraph:
        return self.copy()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, FactorGraph) and self._graph.equals(other._graph)

    def __repr__(self) -> str:
        return f"<FactorGraph of {self.variable_count} variables and {self.factor_count} factors>"

    def _scope(self, scope: ArrayLike) -> Ints:
        return _checks.scopes("scope", scope, self.variable_count, ("arity",))

    def _shape(self, scope: Ints) -> tuple[int, ...]:
        return tuple(map(self._graph.states, scope.tolist()))

    def _table(self, scope: Ints, array: ArrayLike) -> Floats:
        table, shape = _checks.scores("array", array), self._shape(scope)
        _checks.require_shape("array", table, shape, (math.prod(shape),))
        return table

    def _factor(self, factor: int) -> int:
        return _checks.whole("factor", factor, 0, self.factor_count - 1)

    def _variable(self, variable: int | str) -> int:
        if not isinstance(variable, str):
            return _checks.whole("variable", variable, 0, self.variable_count - 1)
        if (found := self._graph.find_variable(variable)) is None:
            raise ValueError(f"there is no variable {variable!r}")
        return found

    def _state(self, variable: int | str, state: int | str) -> tuple[int, int]:
        index = self._variable(variable)
        if not isinstance(state, str):
            return index, _checks.whole("state", state, 0, self._graph.states(index) - 1)
        if (found := self._graph.find_state(index, state)) is None:
            raise ValueError(f"the variable {variable!r} has no state {state!r}")
        return index, found


def snapshot(graph: Any) -> FactorGraph:
    """The argument `graph` as it is now, whatever other threads do to it later."""
    if not isinstance(graph, FactorGraph):
        raise ValueError(
            f"graph must be a FactorGraph, not {type(graph).__name__}; read_model() reads a file"
        )
    return graph.copy()


def pairwise(unaries: ArrayLike, edges: ArrayLike, tables: ArrayLike) -> FactorGraph:
    """A model of n variables with k states each, and m edges.

    unaries: (n, k), each state's own score.
    edges: (m, 2), pairs of variables. A pair may come again, in either order.
    tables: (m, k, k), or (k, k) for all edges alike. Rows are the first variable's states.

    The factors are the n unaries, and then the edges.
    """
    own = _checks.scores("unaries", unaries)
    _checks.require_shape("unaries", own, ("n", "k"))
    count, states = own.shape
    if states == 0:
        raise ValueError("unaries must have at least one state for each variable")
    pairs = _checks.edges("edges", edges, count)
    joint = _checks.scores("tables", tables)
    if len(pairs) or joint.size:
        _checks.require_shape("tables", joint, (states, states), (len(pairs), states, states))
    graph = _native.Graph()
    graph.add_variables(np.full(count, states, np.int32))
    graph.add_factors(count, np.arange(count, dtype=np.int32), count, own)
    graph.add_factors(len(pairs), pairs, 1 if joint.ndim == 2 else len(pairs), joint)
    return FactorGraph._of(graph)


def read_model(path: Path, evidence: Path | None = None, encoding: str = "") -> FactorGraph:
    """Reads a model in any format that the command line reads, compressed or not.

    `evidence` is a UAI evidence file to apply, and `encoding` a character set as iconv names it.
    A fault in a file is a ValueError with its line.
    """
    graph, messages = _native.read_model(
        _checks.existing_path("path", path),
        None if evidence is None else _checks.existing_path("evidence", evidence),
        _checks.text("encoding", encoding),
    )
    _checks.warn(messages)
    return FactorGraph._of(graph)


def read_project_model(path: Path, model: str = "", scenario: str = "") -> FactorGraph:
    """Reads a model that the window saved, with its evidence, or that of one of its scenarios.

    `model` is its name, which is needed only if the project has several.
    """
    names = _checks.text("model", model), _checks.text("scenario", scenario)
    try:
        graph = _native.read_from_project(_checks.existing_path("path", path), *names)
    except ValueError as error:
        raise ValueError(str(error).replace("with --model", "with model=")) from None
    return FactorGraph._of(graph)


def write_model(path: Path, graph: FactorGraph) -> None:
    """Writes a model in the format that the extension names, or refuses if that cannot hold it."""
    _checks.warn(_native.write_model(snapshot(graph)._graph, _checks.path("path", path)))
