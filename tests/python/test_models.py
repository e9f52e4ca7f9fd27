import copy
import itertools
import pickle

import numpy as np
import pytest

import reference
import tightrope as tr


def all_scores(graph):
    return [graph.score(labels) for labels in itertools.product(*map(range, graph.states))]


def test_a_table_has_an_axis_for_each_variable_of_its_scope():
    graph = tr.FactorGraph()
    graph.add_variables([2, 3, 4])
    table = np.arange(24.0).reshape(4, 2, 3)
    factor = graph.add_factor([2, 0, 1], table)
    assert graph.score([1, 2, 3]) == table[3, 1, 2]
    assert graph.scope(factor).tolist() == [2, 0, 1]
    assert np.array_equal(graph.table(factor), table)


@pytest.mark.parametrize(
    "disguise",
    [
        np.asfortranarray,
        lambda array: array.astype(np.float32),
        lambda array: array.astype(np.uint8),
        lambda array: array.astype(">f8"),
        lambda array: array.astype(object),
        lambda array: array.tolist(),
        lambda array: np.repeat(array, 2, axis=-1)[..., ::2],
        lambda array: array[::-1].copy()[::-1],
        lambda array: np.frombuffer(b"x" + (1.0 * array).tobytes(), offset=1).reshape(array.shape),
    ],
)
def test_any_type_and_layout_gives_the_same_result(disguise):
    random = np.random.default_rng(0)
    unaries, tables = random.integers(9, size=(4, 3)), random.integers(9, size=(6, 3, 3))
    arrays = unaries, reference.clique(4), tables
    assert tr.pairwise(*map(disguise, arrays)) == tr.pairwise(*arrays)
    truth = np.array([0, 2, 1, 1])
    assert tr.hinge(*map(disguise, (*arrays, truth)))[0] == tr.hinge(*arrays, truth)[0] > 0


def test_arrays_come_back_with_the_same_scores():
    graph = tr.FactorGraph()
    graph.add_variables([2, 3, 3])
    graph.add_factor([], 1.5)
    graph.add_factor([1], [1, -np.inf, 3])
    graph.add_factor([1, 0], np.arange(6).reshape(3, 2))
    graph.add_wide_factor([1, 2], tr.AllDifferentRule(cost=2))
    graph.forbid(2, 1)
    again = tr.pairwise(*graph.to_pairwise())
    labellings = list(itertools.product(range(2), range(3), range(3)))
    assert [again.score(labels) for labels in labellings] == all_scores(graph)
    assert again.score([2, 0, 0]) == -np.inf
    graph.add_factor([0, 1, 2], np.zeros((2, 3, 3)))
    with pytest.raises(ValueError, match="factor 4 has 3 variables"):
        graph.to_pairwise()


def test_changing_a_shared_table_changes_one_factor():
    graph = tr.FactorGraph()
    graph.add_variables([2, 2, 2])
    first, second = graph.add_factors([[0, 1], [1, 2]], np.eye(2))
    graph.set_table(first, 5 * np.eye(2))
    assert graph.table(second)[0, 0] == 1 and graph.score([0, 0, 0]) == 6


@pytest.mark.parametrize(
    "rule, expected",
    [
        (tr.SumRule(most=2), lambda y: 0 if sum(y) <= 2 else -np.inf),
        (
            tr.SumRule([3, -1, 2], least=4, cost=0.5, growth="quadratic"),
            lambda y: -0.5 * max(0, 4 - np.dot([3, -1, 2], y)) ** 2,
        ),
        (tr.SumRule([[0, 0, 1]] * 3, 1, 1, 2, negated=True), lambda y: -2 * (y.count(2) == 1)),
        (tr.ParityRule(odd=True, cost=3), lambda y: -3 * (sum(y) % 2 == 0)),
        (tr.AllDifferentRule(), lambda y: 0 if len(set(y)) == 3 else -np.inf),
        (tr.CardinalityRule({1: (1, 2)}), lambda y: 0 if 1 <= y.count(1) <= 2 else -np.inf),
        (
            tr.Automaton([0], [0.5], [(0, 0, 0), (0, 2, 0)], [0, 1]),
            lambda y: -np.inf if 1 in y else 0.5 + y.count(2),
        ),
        (tr.SparseTable([[0, 1, 2]], [4], otherwise=-1), lambda y: 4 if y == (0, 1, 2) else -1),
    ],
)
def test_rules_score_as_they_say(rule, expected):
    graph = tr.FactorGraph()
    factor = graph.add_wide_factor(graph.add_variables([3, 3, 3]), rule)
    scores = [expected(labels) for labels in itertools.product(range(3), repeat=3)]
    assert graph.is_wide(factor)
    assert all_scores(graph) == graph.table(factor).ravel().tolist() == scores
    assert tr.solve(graph).exact.value == max(scores)
    assert pickle.loads(pickle.dumps(graph)) == graph


def test_names_and_evidence():
    graph = tr.FactorGraph()
    graph.add_variable(["no", "yes", "später"], "smoke")
    graph.add_factor([0], [3, 2, 1], "prior")
    graph.clamp("smoke", "yes")
    assert graph.ruled_out == [(0, 0), (0, 2)]
    again = pickle.loads(pickle.dumps(graph))
    names = again.variable_name(0), again.state_name(0, 2), again.factor_name(0)
    assert names == ("smoke", "später", "prior")
    assert tr.solve(again).exact.value == 2
    again.clear_evidence("smoke")
    assert tr.solve(again).exact.value == 3


@pytest.mark.parametrize("duplicate", [tr.FactorGraph.copy, copy.copy, copy.deepcopy])
def test_a_copy_is_independent(triangle, duplicate):
    other = duplicate(triangle)
    assert other == triangle
    other.add_variable(2)
    assert (triangle.variable_count, other.variable_count) == (3, 4)


def test_files(triangle, tmp_path):
    path = tmp_path / "näme.uai.gz"
    tr.write_model(path, triangle)
    assert all_scores(tr.read_model(path)) == pytest.approx(all_scores(triangle))
    evidence = tmp_path / "näme.uai.evid"
    evidence.write_text("1 0 0\n")
    with pytest.warns(UserWarning, match="is not used"):
        assert tr.read_model(path).ruled_out == []
    assert tr.read_model(path, evidence).ruled_out == [(0, 1)]


def test_faults_in_files_name_their_place(triangle, tmp_path):
    broken = tmp_path / "\udcff.uai"
    broken.write_text("MARKOV\n2\n2 x\n")
    with pytest.raises(ValueError, match=r"\\xff\.uai:3"):
        tr.read_model(broken)
    with pytest.raises(FileNotFoundError):
        tr.read_model(tmp_path / "missing.uai")
    with pytest.raises(ValueError, match="ends in one of"):
        tr.write_model(tmp_path / "model.docx", triangle)


U, E, T = np.zeros((3, 2)), [[0, 1], [1, 2]], np.eye(2)


@pytest.mark.parametrize(
    "call, message",
    [
        (lambda g: tr.pairwise(np.zeros(3), E, T), r"unaries must have the shape \(n, k\)"),
        (lambda g: tr.pairwise(np.zeros((3, 0)), [], []), "unaries must have at least one"),
        (lambda g: tr.pairwise([[0, 1], [0, np.nan]], [], T), r"unaries\[1, 1\] is nan"),
        (lambda g: tr.pairwise([[0, np.inf]], [], T), r"unaries\[0, 1\] is inf"),
        (lambda g: tr.pairwise([[0, -1e300]], [], T), r"unaries\[0, 1\] is -1e\+300"),
        (lambda g: tr.pairwise([[0, 1], [0]], [], T), "unaries must be a rectangular"),
        (lambda g: tr.pairwise([["a", "b"]], [], T), "unaries must hold real numbers"),
        (lambda g: tr.pairwise(U + 1j, E, T), "unaries must hold real numbers"),
        (lambda g: tr.pairwise(np.ma.masked_equal(U, 0), E, T), "unaries has masked entries"),
        (lambda g: g.add_variable(2, name="\udcff"), "name must be valid Unicode"),
        (lambda g: tr.pairwise(None, E, T), "unaries is nan"),
        (lambda g: tr.pairwise(U, [[0, 3]], T), r"edges\[0, 1\] is 3, and must be from 0 to 2"),
        (lambda g: tr.pairwise(U, [[-1, 0]], T), r"edges\[0, 0\] is -1"),
        (lambda g: tr.pairwise(U, [[0, 2**32 + 1]], T), r"edges\[0, 1\] is 4294967297"),
        (lambda g: tr.pairwise(U, [[0, 1.5]], T), r"edges\[0, 1\] is 1.5"),
        (lambda g: tr.pairwise(U, [[0, 1], [2, 2]], T), r"edges\[1\] names variable 2 twice"),
        (lambda g: tr.pairwise(U, [0, 1], T), "edges must have the shape"),
        (lambda g: tr.pairwise(U, E, np.zeros((3, 2, 2))), r"tables must have the shape \(2, 2\)"),
        (lambda g: tr.pairwise(U, E, T * np.nan), r"tables\[0, 0\] is nan"),
        (lambda g: g.add_variable(0), "states must be"),
        (lambda g: g.add_variable(2.5), "states must be"),
        (lambda g: g.add_variable(2**31 - 1), "limit"),
        (lambda g: g.add_variable(2, name=7), "name must be"),
        (lambda g: g.add_variables([2, 0]), r"states\[1\] is 0"),
        (lambda g: g.add_factor([0, 3], T), r"scope\[1\] is 3"),
        (lambda g: g.add_factor([0, 0], T), "scope names variable 0 twice"),
        (lambda g: g.add_factor([0, 1], np.zeros((2, 3))), "array must have the shape"),
        (lambda g: g.add_factor([0], [np.nan, 0]), r"array\[0\] is nan"),
        (lambda g: g.add_factors(E, np.zeros((3, 2, 2))), "tables must have the shape"),
        (lambda g: g.add_wide_factor([0, 1], "sum"), "rule must be"),
        (lambda g: g.add_wide_factor([0, 1], tr.SumRule([1])), "weights must have an entry"),
        (lambda g: g.add_wide_factor([0, 1], tr.SumRule([1, 0.5])), r"weights\[1\] is 0.5"),
        (lambda g: g.add_wide_factor([0, 1], tr.SumRule(cost=np.nan)), "cost must be"),
        (lambda g: g.add_wide_factor([0], tr.SparseTable([[2]], [0])), r"states\[0, 0\] is 2"),
        (lambda g: g.add_wide_factor([0], tr.SparseTable([[1], [1]], [0, 0])), "rule: "),
        (lambda g: g.add_wide_factor([0], tr.Automaton([0], [0], [[0, 0, 1]])), "transitions"),
        (lambda g: g.add_wide_factor([0], tr.CardinalityRule({0: 1})), "quotas"),
        (lambda g: g.clamp(3, 0), "variable must be"),
        (lambda g: g.clamp(0, -1), "state must be"),
        (lambda g: g.forbid("nobody", 0), "no variable 'nobody'"),
        (lambda g: g.table(6), "factor must be"),
        (lambda g: g.state_name(0, 2), "state must be"),
        (lambda g: g.score([0, 1]), "assignment must have the shape"),
        (lambda g: g.score([0, 1, 2]), r"assignment\[2\] is 2"),
        (lambda g: tr.read_model("a\0.uai"), "path holds a zero byte"),
        (lambda g: tr.write_model("a.uai", U), "graph must be a FactorGraph"),
    ],
)
def test_a_wrong_argument_is_named_and_changes_nothing(triangle, call, message):
    before = triangle.copy()
    with pytest.raises(ValueError, match=message):
        call(triangle)
    assert triangle == before
