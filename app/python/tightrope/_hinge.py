"""The structured hinge loss through the relaxation, for scores that come from any model."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _checks, _native
from ._checks import Floats

_PART_ENTRIES = 2**23
_LEAST_PART = 32


def hinge(
    unaries: ArrayLike,
    edges: ArrayLike,
    tables: ArrayLike,
    truth: ArrayLike,
    *,
    threads: int | None = None,
) -> tuple[Any, tuple[Floats, Floats]]:
    """The relaxed hinge of a pairwise model, and its gradient: (value, (of unaries, of tables)).

    The hinge is the most, over the local polytope, of the share of wrong variables plus the score,
    less the score of `truth`. The arguments are those of pairwise(), with a true state for each
    variable. Each gradient has the shape of its scores. Where answers tie, it is a subgradient.

    For a batch of b models with the same edges, `unaries` is (b, n, k) and `truth` is (b, n).
    `tables` may then also be (b, m, k, k) or (b, 1, k, k). The value is an array of b hinges, and
    the gradient is that of their sum. The result does not depend on `threads`.
    """
    own = _checks.scores("unaries", unaries)
    _checks.require_shape("unaries", own, ("n", "k"), ("b", "n", "k"))
    *batch, count, states = own.shape
    if states == 0:
        raise ValueError("unaries must have at least one state for each variable")
    pairs = _checks.edges("edges", edges, count)
    joint = _checks.scores("tables", tables)
    table, each = (states, states), (len(pairs), states, states)
    if len(pairs) or joint.size:
        _checks.require_shape("tables", joint, table, each, (*batch, *each), (*batch, 1, *table))
    labels = _checks.indices("truth", truth, states)
    _checks.require_shape("truth", labels, (*batch, count))

    examples = batch[0] if batch else 1
    examples_share = joint.ndim < 4
    edges_share = joint.size > 0 and (joint.ndim == 2 or joint.shape[-3] == 1)
    thread_count = _checks.limits(threads)[0]
    own, labels = own.reshape(examples, count, states), labels.reshape(examples, count)
    values, unary_gradient = np.empty(examples), np.empty(own.shape)
    table_gradient = np.zeros(joint.shape)
    # Each example has its own gradient of shared tables, so a large batch is summed in parts.
    step = max(_LEAST_PART, _PART_ENTRIES // max(1, joint.size)) if examples_share else examples
    for first in range(0, examples, max(1, step)):
        part, size = slice(first, first + step), min(step, examples - first)
        of_tables = np.empty((size, *joint.shape)) if examples_share else table_gradient
        _native.hinge(
            (size, count, states), own[part], pairs, joint, (examples_share, edges_share),
            labels[part], values[part], unary_gradient[part], of_tables, thread_count,
        )
        if examples_share:
            table_gradient += of_tables.sum(axis=0)
    if batch:
        return values, (unary_gradient, table_gradient)
    return float(values[0]), (unary_gradient[0], table_gradient)
