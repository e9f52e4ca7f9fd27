"""Can I trust my LP relaxation, and can I prove it?

    import tightrope as tr
    answer = tr.solve(tr.pairwise(unaries, edges, tables))
    answer.tight, answer.integrality_distance, answer.exact.assignment

A wrong argument is a ValueError that names it. Long calls release the GIL, and stop on Ctrl-C.
"""

from typing import TYPE_CHECKING, Any

from ._graph import FactorGraph, pairwise, read_model, read_project_model, write_model
from ._hinge import hinge
from ._native import version as __version__
from ._records import Record
from ._rules import (
    AllDifferentRule,
    Automaton,
    CardinalityRule,
    ParityRule,
    Rule,
    SparseTable,
    SumRule,
)
from ._solving import Answer, Verdict, check, solve
from ._survey import Survey, survey
from ._window import show

__all__ = [
    "AllDifferentRule",
    "Answer",
    "Automaton",
    "CardinalityRule",
    "ChainSVM",
    "FactorGraph",
    "GraphSVM",
    "MultiLabelSVM",
    "ParityRule",
    "Record",
    "Rule",
    "SparseTable",
    "StructuredSVM",
    "SumRule",
    "Survey",
    "Verdict",
    "__version__",
    "check",
    "hinge",
    "pairwise",
    "read_model",
    "read_project_model",
    "show",
    "solve",
    "survey",
    "write_model",
]

if TYPE_CHECKING:
    from ._estimators import ChainSVM, GraphSVM, MultiLabelSVM, StructuredSVM
else:

    def __getattr__(name: str) -> Any:
        """Imports the estimators when they are first used, since scikit-learn is slow to load."""
        if name not in __all__:
            raise AttributeError(f"module 'tightrope' has no attribute {name!r}")
        from . import _estimators

        return getattr(_estimators, name)

    def __dir__() -> list[str]:
        return __all__
