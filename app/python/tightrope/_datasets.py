"""Turns the estimators' X and y into the engine's datasets."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, Iterable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _checks, _native
from ._checks import Floats, Ints


def _no_ints() -> Ints:
    return np.empty(0, np.int32)


def _is_sparse(matrix: Any) -> bool:
    return hasattr(matrix, "tocsr")


def dense(matrix: Any) -> Any:
    return matrix.toarray() if _is_sparse(matrix) else matrix


def _features(name: str, given: Any, columns: int | None) -> Any:
    """A checked array, or one of scipy's matrices in compressed rows."""
    matrix = given if _is_sparse(given) else _checks.finite(name, given)
    _checks.require_shape(name, matrix, ("rows", "features" if columns is None else columns))
    if matrix.shape[1] == 0:
        raise ValueError(f"{name} has no features")
    if _is_sparse(matrix):
        matrix = matrix.tocsr()
        _checks.finite(f"{name}.data", matrix.data)
    return matrix


def _each(name: str, given: Any, count: int | None = None) -> list[Any]:
    if _is_sparse(given) or isinstance(given, str) or not hasattr(given, "__len__"):
        raise ValueError(f"{name} must be a list with an entry for each example")
    if len(given) == 0 or count not in (None, len(given)):
        raise ValueError(f"{name} has {len(given)} examples, and needs {count or 'at least 1'}")
    return list(given)


def weights(sample_weight: ArrayLike, examples: int) -> Floats:
    array = _checks.finite("sample_weight", sample_weight)
    _checks.require_shape("sample_weight", array, (examples,))
    _checks.require("sample_weight", array, array >= 0, "at least 0")
    if not array.any():
        raise ValueError("sample_weight is zero for every example")
    return array


@dataclass
class Inputs:
    """The rows of all examples, in one or more matrices, and the edges between them."""

    kind: str
    blocks: list[Any]
    node_counts: Ints
    edges: Ints = field(default_factory=_no_ints)
    edge_counts: Ints = field(default_factory=_no_ints)
    edge_features: Floats = field(default_factory=lambda: np.empty((0, 0)))

    @property
    def columns(self) -> int:
        return int(self.blocks[0].shape[1])

    def _rows(self) -> tuple[Floats, Ints, Ints]:
        """The values, and if they are sparse, the rows' starts and the values' columns."""
        if not any(map(_is_sparse, self.blocks)):
            whole = self.blocks[0] if len(self.blocks) == 1 else np.concatenate(self.blocks)
            return whole, _no_ints(), _no_ints()
        from scipy import sparse  # Whoever made the matrices has it.

        rows = sparse.vstack([sparse.csr_matrix(block) for block in self.blocks], format="csr")
        return (
            _checks.finite("X.data", rows.data),
            _checks.indices("X.indptr", rows.indptr, _checks.LARGEST_INT),
            _checks.indices("X.indices", rows.indices, self.columns),
        )

    def data(
        self,
        classes: Iterable[Any] = (),
        labels: Ints | None = None,
        sample_weight: ArrayLike | None = None,
    ) -> _native.Data:
        count = len(self.node_counts)
        counted = np.empty(0) if sample_weight is None else weights(sample_weight, count)
        return _native.Data(
            self.kind, self.columns, *self._rows(), self.node_counts,
            self.edges, self.edge_counts, self.edge_features.shape[1], self.edge_features,
            list(map(str, classes)), _no_ints() if labels is None else labels, counted,
        )


def table_inputs(X: Any, columns: int | None) -> Inputs:
    matrix = _features("X", X, columns)
    if matrix.shape[0] == 0:
        raise ValueError("X has no examples")
    return Inputs("multi-label", [matrix], np.ones(matrix.shape[0], np.int32))


def _node_inputs(kind: str, matrices: list[Any], name: str, columns: int | None) -> Inputs:
    blocks = []
    for index, matrix in enumerate(matrices):
        blocks.append(_features(name.format(index), matrix, columns))
        columns = blocks[0].shape[1]
        if blocks[-1].shape[0] == 0:
            raise ValueError(f"{name.format(index)} has no rows")
    return Inputs(kind, blocks, np.array([block.shape[0] for block in blocks], np.int32))


def chain_inputs(X: Any, columns: int | None) -> Inputs:
    return _node_inputs("sequences", _each("X", X), "X[{}]", columns)


def graph_inputs(X: Any, columns: int | None, edge_columns: int | None) -> Inputs:
    examples = _each("X", X)
    for index, example in enumerate(examples):
        is_list = isinstance(example, (tuple, list)) or getattr(example, "dtype", None) == object
        if not is_list or len(example) not in (2, 3):
            raise ValueError(f"X[{index}] must be (nodes, edges) or (nodes, edges, edge_features)")
    inputs = _node_inputs("graphs", [example[0] for example in examples], "X[{}][0]", columns)
    edges, features = [], []
    for index, (example, nodes) in enumerate(zip(examples, inputs.node_counts.tolist())):
        edges.append(_checks.edges(f"X[{index}][1]", example[1], nodes))
        given = dense(example[2]) if len(example) == 3 else np.empty((len(edges[-1]), 0))
        own = _checks.finite(f"X[{index}][2]", given)
        if len(edges[-1]) or own.size:
            wanted: int | str = "features" if edge_columns is None else edge_columns
            _checks.require_shape(f"X[{index}][2]", own, (len(edges[-1]), wanted))
            edge_columns = own.shape[1]
            features.append(own)
    inputs.edges = np.concatenate(edges)
    inputs.edge_counts = np.array([len(own) for own in edges], np.int32)
    inputs.edge_features = np.concatenate(features or [np.empty((0, edge_columns or 0))])
    return inputs


def table_labels(y: Any, examples: int, labels: int | None = None) -> Ints:
    matrix = _checks.numeric("y", dense(y))
    _checks.require_shape("y", matrix, (examples, "labels" if labels is None else labels))
    if matrix.shape[1] == 0:
        raise ValueError("y has no labels")
    return _checks.indices("y", matrix, 2)


def node_labels(y: Any, node_counts: Ints) -> NDArray[Any]:
    """All examples' labels, end to end."""
    rows = [np.asarray(own) for own in _each("y", y, len(node_counts))]
    for index, (row, count) in enumerate(zip(rows, node_counts.tolist())):
        _checks.require_shape(f"y[{index}]", row, (count,))
        _checks.require(f"y[{index}]", row, np.asarray(row == row), "a label")
    return np.concatenate(rows)
