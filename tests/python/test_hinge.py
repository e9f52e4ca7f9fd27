import numpy as np
import pytest

import reference
import tightrope as tr


def test_the_triangle(triangle):
    value, (of_unaries, of_tables) = tr.hinge(*triangle.to_pairwise(), [1, 0, 0])
    assert value == pytest.approx(1.5)
    assert of_unaries.tolist() == [[0.5, -0.5], [-0.5, 0.5], [-0.5, 0.5]]
    assert of_tables[0].tolist() == [[0, 0.5], [-0.5, 0]]


@pytest.mark.parametrize("seed", range(24))
def test_value_and_gradient_match_linear_programming(seed):
    random = np.random.default_rng(seed)
    states = 2 + seed % 3
    # Pairs come in both orders, and some twice.
    edges = np.array([random.choice(5, 2, replace=False) for _ in range(9)])
    unaries, truth = 0.3 * random.normal(size=(5, states)), random.integers(states, size=5)
    tables = 0.3 * random.normal(size=(9, states, states)[seed % 2:])
    if seed % 4 == 0:
        unaries[0, truth[0] - 1] = tables[0, truth[edges[0, 0]] - 1, 0] = -np.inf
    value, gradients = tr.hinge(unaries, edges, tables, truth)
    assert value == pytest.approx(reference.hinge(unaries, edges, tables, truth), abs=1e-6)
    assert [gradient.shape for gradient in gradients] == [unaries.shape, tables.shape]
    step = [1e-5 * random.normal(size=gradient.shape) for gradient in gradients]
    moved = reference.hinge(unaries + step[0], edges, tables + step[1], truth)
    slope = sum(np.vdot(gradient, along) for gradient, along in zip(gradients, step))
    assert moved - value == pytest.approx(slope, abs=1e-8)


@pytest.mark.parametrize("shape", [(3, 3), (6, 3, 3), (40, 6, 3, 3), (40, 1, 3, 3)])
def test_a_batch_is_its_examples_on_any_number_of_threads(shape):
    random = np.random.default_rng(1)
    edges, unaries = reference.clique(4), random.normal(size=(40, 4, 3))
    tables, truth = random.normal(size=shape), random.integers(3, size=(40, 4))
    each = tables if len(shape) == 4 else [tables] * 40
    alone = [tr.hinge(unaries[at], edges, each[at], truth[at]) for at in range(40)]
    of_tables = np.array([gradients[1] for _, gradients in alone])
    for threads in (1, 3):
        values, gradients = tr.hinge(unaries, edges, tables, truth, threads=threads)
        assert values.tolist() == [value for value, _ in alone]
        assert np.array_equal(gradients[0], [own[0] for _, own in alone])
        assert np.array_equal(gradients[1], of_tables if len(shape) == 4 else of_tables.sum(axis=0))


def test_a_batch_that_is_summed_in_parts(monkeypatch):
    random = np.random.default_rng(3)
    unaries, truth = random.normal(size=(70, 4, 3)), random.integers(3, size=(70, 4))
    arguments = unaries, reference.clique(4), random.normal(size=(6, 3, 3)), truth
    values, gradients = tr.hinge(*arguments)
    monkeypatch.setattr(tr._hinge, "_PART_ENTRIES", 1)
    in_parts, of_parts = tr.hinge(*arguments)
    assert np.array_equal(in_parts, values) and np.array_equal(of_parts[0], gradients[0])
    assert of_parts[1] == pytest.approx(gradients[1])


def test_a_large_table_that_all_edges_share():
    random = np.random.default_rng(2)
    edges = random.permuted([[at, at + 1] for at in range(399)], axis=1)
    unaries, table = random.normal(size=(400, 64)), random.normal(size=(64, 64))
    truth = random.integers(64, size=400)
    value, gradients = tr.hinge(unaries, edges, table, truth)
    expected, of_each = tr.hinge(unaries, edges, np.broadcast_to(table, (399, 64, 64)), truth)
    assert value == pytest.approx(expected)
    assert np.array_equal(gradients[1], of_each[1].sum(axis=0))


def test_offsets_change_nothing(triangle):
    unaries, edges, tables = triangle.to_pairwise()
    assert tr.hinge(unaries, edges, tables + 1e12, [1, 0, 0])[0] == pytest.approx(1.5, abs=1e-9)
    value, gradients = tr.hinge(1e9 + np.eye(3), [], [], [0, 1, 2])
    assert value == 0 and not gradients[0].any()


def test_empty_models_and_batches():
    assert tr.hinge(np.zeros((0, 2)), [], np.eye(2), [])[0] == 0
    assert tr.hinge(np.zeros((2, 2)), [], np.zeros((0, 2, 2)), [0, 1])[0] == 1
    values, gradients = tr.hinge(np.zeros((0, 3, 2)), [[0, 1]], np.eye(2), np.zeros((0, 3)))
    assert (values.shape, gradients[0].shape) == ((0,), (0, 3, 2))
    assert gradients[1].tolist() == [[0, 0], [0, 0]]


@pytest.mark.parametrize(
    "changed, message",
    [
        ({"unaries": np.zeros(2)}, "unaries must have the shape"),
        ({"unaries": [[0, np.nan], [0, 0]]}, r"unaries\[0, 1\] is nan"),
        ({"edges": [[0, 2]]}, r"edges\[0, 1\] is 2"),
        ({"tables": np.zeros((2, 2, 2))}, "tables must have the shape"),
        ({"tables": np.zeros((1, 1, 2, 2))}, "tables must have the shape"),
        ({"truth": [0, 2]}, r"truth\[1\] is 2"),
        ({"truth": [[0, 1]]}, "truth must have the shape"),
        ({"unaries": [[0, 0], [0, -np.inf]]}, "truth: .* forbid the state of variable 1"),
        ({"tables": [[0, -np.inf], [0, 0]]}, "truth: .* forbid the states on edge 0"),
    ],
)
def test_a_wrong_argument_is_named(changed, message):
    arguments = {"unaries": np.eye(2), "edges": [[0, 1]], "tables": np.eye(2), "truth": [0, 1]}
    with pytest.raises(ValueError, match=message):
        tr.hinge(**arguments | changed)
