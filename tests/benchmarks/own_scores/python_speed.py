"""The Python side of the `python` suite. It prints processor seconds, on one thread.

python_speed.py solve MODEL both|relaxed    of solve(), and of that with pairwise()
python_speed.py hinge COUPLING              the fractional share; of linprog; of hinge()
"""

import itertools
import sys
import time
from typing import Any, Callable

import numpy as np
from scipy import sparse
from scipy.optimize import linprog

import tightrope as tr

EXAMPLES, LABELS = 256, 14


def least_seconds(work: Callable[[], object]) -> float:
    """Over up to 20 calls, and fewer if they are slow."""
    times: list[float] = []
    while len(times) < 20 and sum(times) < 1:
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def time_solve(path: str, only: str | None) -> None:
    graph = tr.read_model(path)
    arrays = graph.to_pairwise()
    print(least_seconds(lambda: tr.solve(graph, only=only, threads=1)))
    print(least_seconds(lambda: tr.solve(tr.pairwise(*arrays), only=only, threads=1)))


def local_polytope(edges: Any) -> tuple[Any, Any]:
    """The equalities over the unaries' and then the tables' entries, with none that is implied."""
    own = np.arange(2 * LABELS).reshape(-1, 2)
    joints = own.size + np.arange(4 * len(edges)).reshape(-1, 2, 2)
    matrix = sparse.lil_matrix((LABELS + 3 * len(edges), own.size + joints.size))
    rows = itertools.count()
    for columns in own:
        matrix[next(rows), columns] = 1
    for (u, v), joint in zip(edges, joints):
        for columns, marginal in [*zip(joint, own[u]), (joint[:, 0], own[v, 0])]:
            matrix[next(rows), [*columns, marginal]] = [1, 1, -1]
    return matrix.tocsc(), 1.0 * (np.arange(matrix.shape[0]) < LABELS)


def time_hinge(coupling: float) -> None:
    random = np.random.default_rng(0)
    edges = np.array(list(itertools.combinations(range(LABELS), 2)))
    unaries = random.normal(size=(EXAMPLES, LABELS, 2))
    tables = coupling * random.normal(size=(EXAMPLES, len(edges), 2, 2))
    truth = random.integers(2, size=(EXAMPLES, LABELS))

    # The loop is timed at its best: its matrix and its objectives are made beforehand.
    matrix, totals = local_polytope(edges)
    own = np.eye(2)[truth]
    joint = own[:, edges[:, 0], :, None] * own[:, edges[:, 1], None, :]
    augmented = unaries + (1 - own) / LABELS
    costs = -np.hstack([augmented.reshape(EXAMPLES, -1), tables.reshape(EXAMPLES, -1)])
    of_truth = (unaries * own).sum(axis=(1, 2)) + (tables * joint).sum(axis=(1, 2, 3))
    optima = np.empty(EXAMPLES)

    def loop() -> None:
        optima[:] = [-linprog(cost, A_eq=matrix, b_eq=totals, method="highs").fun for cost in costs]

    of_loop = least_seconds(loop)
    values, (gradient, _) = tr.hinge(unaries, edges, tables, truth)
    np.testing.assert_allclose(values, optima - of_truth, atol=1e-6)
    print((gradient % 1 != 0).any(axis=(1, 2)).mean(), of_loop)
    print(least_seconds(lambda: tr.hinge(unaries, edges, tables, truth, threads=1)))


if __name__ == "__main__":
    if sys.argv[1] == "solve":
        time_solve(sys.argv[2], None if sys.argv[3] == "both" else sys.argv[3])
    else:
        time_hinge(float(sys.argv[2]))
