"""Answers worked out without the engine."""

import itertools

import numpy as np
from scipy.optimize import linprog


def clique(count):
    return np.array(list(itertools.combinations(range(count), 2))).reshape(-1, 2)


def score(unaries, edges, tables, labels):
    tables = np.broadcast_to(tables, (len(edges), *np.shape(tables)[-2:]))
    own = sum(unaries[variable, state] for variable, state in enumerate(labels))
    return own + sum(table[labels[u], labels[v]] for (u, v), table in zip(edges, tables))


def best_score(unaries, edges, tables):
    count, states = unaries.shape
    labellings = itertools.product(range(states), repeat=count)
    return max(score(unaries, edges, tables, labels) for labels in labellings)


def relaxed_score(unaries, edges, tables):
    """By linear programming, with the tables over one pair of variables summed first."""
    count, states = unaries.shape
    summed = {}
    for (u, v), table in zip(edges, np.broadcast_to(tables, (len(edges), states, states))):
        pair = (min(u, v), max(u, v))
        summed[pair] = summed.get(pair, 0) + (table if u < v else table.T)
    scores = np.concatenate([unaries.ravel(), *(table.ravel() for table in summed.values())])
    own = np.arange(count * states).reshape(count, states)
    joints = np.arange(own.size, len(scores)).reshape(-1, states, states)
    rows = [np.isin(np.arange(len(scores)), columns) * 1.0 for columns in own]
    for (u, v), joint in zip(summed, joints):
        for columns, marginal in [*zip(joint, own[u]), *zip(joint.T, own[v])]:
            rows.append(np.isin(np.arange(len(scores)), columns) * 1.0)
            rows[-1][marginal] = -1
    allowed = np.isfinite(scores)
    totals = np.arange(len(rows)) < count
    return -linprog(-scores[allowed], A_eq=np.array(rows)[:, allowed], b_eq=1.0 * totals).fun


def hinge(unaries, edges, tables, truth):
    count, states = unaries.shape
    loss = (np.arange(states) != np.asarray(truth)[:, None]) / count
    return relaxed_score(unaries + loss, edges, tables) - score(unaries, edges, tables, truth)


def hard_graph(tr):
    """A dense spin glass, whose exact search does not end."""
    edges = clique(150)
    couplings = np.random.default_rng(0).normal(size=(len(edges), 1, 1))
    return tr.pairwise(np.zeros((150, 2)), edges, couplings * [[1, -1], [-1, 1]])
