"""The structured hinge loss through the relaxation, for scores that come from any model."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _checks, _native
from ._checks import Floats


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
    values, unary_gradient = np.empty(examples), np.empty(own.shape)
    table_gradient = np.empty((examples, *joint.shape) if examples_share else joint.shape)
    if examples > 0:
        _native.hinge(
            (examples, count, states), own, pairs, joint, (examples_share, edges_share), labels,
            values, unary_gradient, table_gradient, _checks.limits(threads)[0],
        )
    if examples_share:
        table_gradient = table_gradient.sum(axis=0)
    return (values if batch else float(values[0])), (unary_gradient, table_gradient)
