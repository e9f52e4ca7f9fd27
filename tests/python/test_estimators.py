import pickle

import numpy as np
import pytest
from scipy import sparse
from sklearn.base import clone
from sklearn.exceptions import ConvergenceWarning, NotFittedError
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils import estimator_checks

import tightrope as tr


def table(count, seed=0):
    X = np.random.default_rng(seed).normal(size=(count, 5))
    X[np.abs(X) < 0.3] = 0
    return X, (X[:, :3] + X[:, 1:4] > 0).astype(int)


def chains(count, seed=0):
    """Only the first item shows its label, and the rest follow in turn."""
    random = np.random.default_rng(seed)
    X, y = [], []
    for _ in range(count):
        labels = (random.integers(3) + np.arange(random.integers(2, 7))) % 3
        X.append(0.01 * random.normal(size=(len(labels), 3)))
        X[-1][0, labels[0]] = 1
        y.append(np.array(["red", "green", "blue"])[labels])
    return X, y


def graphs(count, seed=0):
    """Only the first node shows its label, and each edge says whether its two nodes agree."""
    random = np.random.default_rng(seed)
    X, y = [], []
    for _ in range(count):
        labels = random.integers(2, size=random.integers(3, 7))
        nodes = 0.01 * random.normal(size=(len(labels), 1))
        nodes[0] = 2 * labels[0] - 1
        edges = np.array([(at, (at + 1) % len(labels)) for at in range(len(labels))])
        X.append((nodes, edges, np.where(labels[edges[:, :1]] == labels[edges[:, 1:]], 1, -1)))
        y.append(10 * labels - 5)
    return X, y


KINDS = pytest.mark.parametrize(
    "kind, data, make_sparse",
    [
        (tr.MultiLabelSVM, table, sparse.csc_matrix),
        (tr.ChainSVM, chains, lambda X: [sparse.coo_matrix(items) for items in X]),
        (tr.GraphSVM, graphs, lambda X: [(sparse.csr_matrix(x[0]), *x[1:]) for x in X]),
    ],
)


@KINDS
def test_the_structure_is_learnt_from_dense_and_sparse_alike(kind, data, make_sparse):
    (X, y), (new_X, new_y) = data(80), data(60, seed=1)
    model = kind(regularization=0.05).fit(X, y)
    assert model.converged_ and model.score(new_X, new_y) > 0.75
    other = kind(regularization=0.05, threads=1).fit(make_sparse(X), y)
    assert np.array_equal(other.weights_, model.weights_)
    assert other.score(make_sparse(new_X), new_y) == model.score(new_X, new_y)
    if kind is not tr.MultiLabelSVM:
        assert kind(0.05, structure="none").fit(X, y).score(new_X, new_y) < 0.7


@KINDS
def test_clone_pickle_and_grid_search(kind, data, make_sparse):
    X, y = data(45)
    base = kind(gap=0.05, options={"checkpoints": 1})
    search = GridSearchCV(base, {"regularization": np.array([1e4, 0.1])}, cv=3).fit(X, y)
    model = search.best_estimator_
    assert model.options_["lambda"] == str(search.best_params_["regularization"]).removesuffix(".0")
    assert model.options_.checkpoints == "1"
    assert clone(model).get_params() == model.get_params()
    assert not hasattr(clone(model), "weights_")
    with pytest.raises(NotFittedError):
        clone(model).predict(X)
    again = pickle.loads(pickle.dumps(model))
    assert all(map(np.array_equal, again.predict(X), model.predict(X)))
    assert again.certify(X) == model.certify(X)


def test_a_pipeline_with_another_scorer():
    X, Y = table(60)
    pipeline = make_pipeline(StandardScaler(), tr.MultiLabelSVM())
    grid = {"multilabelsvm__structure": ["none", "full"]}
    for scoring in ("f1_micro", "roc_auc"):
        search = GridSearchCV(pipeline, grid, scoring=scoring, cv=2, error_score="raise")
        assert search.fit(X, Y).best_score_ > 0.8


@pytest.mark.parametrize("costs", ["uniform", "balanced"])
def test_training_and_bounds_are_those_of_the_command_line(command_line, tmp_path, costs):
    X, Y = table(100)
    path = tmp_path / "data.csv"
    np.savetxt(path, np.hstack([X, Y]), "%.17g", ",", header="a,b,c,d,e,p,q,r", comments="")
    flags = f"--labels=-3 --lambda 0.2 --holdout 0.3 --seed 3 --costs {costs}"
    expected = command_line("train", path, *flags.split())
    model = tr.MultiLabelSVM(0.2, holdout=0.3, random_state=3, costs=costs)
    model.fit(X, y=sparse.csr_matrix(Y))
    assert model.figures_.primal == expected["primal"]
    assert model.figures_["test.hamming"] == expected["test"]["hamming"]
    assert model.bounds_ == expected["bounds"] and model.bounds_.held_out.guarantee


def test_only_fresh_examples_certify():
    X, Y = table(100)
    model = tr.MultiLabelSVM().fit(X, Y)
    fresh = table(300, seed=1)[0]
    certificate = model.certify(fresh)
    assert certificate.bounds.held_out.guarantee and certificate.bounds.held_out.value < 0.1
    assert model.distance_bounds(fresh).mean(axis=0) == pytest.approx(certificate.distance_bounds)
    assert not model.certify(X).bounds.held_out.guarantee


@KINDS
def test_labels_certify_the_error(kind, data, make_sparse):
    model, (X, y) = kind(0.05).fit(*data(60)), data(200, seed=1)
    wrong = np.mean([np.mean(ours != theirs) for ours, theirs in zip(model.predict(X), y)])
    bound = model.certify(X, y).bounds.held_out_error
    assert bound.guarantee and wrong < bound.value < wrong + 0.08
    assert "held-out-error" not in model.certify(X).bounds


@KINDS
def test_margins_favour_the_exact_prediction(kind, data, make_sparse):
    model, X = kind(0.05).fit(*data(40)), data(30, seed=1)[0]
    for margins, labels in zip(model.decision_function(X), model.predict(X, exact=True)):
        favoured = margins > 0 if margins.ndim == 1 else model.classes_[margins.argmax(axis=1)]
        assert np.array_equal(favoured, labels)


def test_labels_that_training_never_saw_are_errors():
    X, y = graphs(40)
    model, (X, y) = tr.GraphSVM().fit(X, y), graphs(50, seed=1)
    as_floats = model.certify(X, [1.0 * labels for labels in y])
    assert as_floats == model.certify(X, y)
    assert model.certify(X, [labels + 1 for labels in y]).bounds.held_out_error.value == 1


def test_tuning_chooses_among_options():
    model = tr.ChainSVM(0.05, tune="structure=none,chain").fit(*chains(30))
    assert model.tuning_.best == {"structure": "chain"} and len(model.tuning_.trials) == 2
    assert pickle.loads(pickle.dumps(model)).score(*chains(10, seed=1)) == 1


@KINDS
def test_scikit_learns_own_checks_of_parameters(kind, data, make_sparse):
    for check in (
        estimator_checks.check_parameters_default_constructible,
        estimator_checks.check_no_attributes_set_in_init,
        estimator_checks.check_get_params_invariance,
        estimator_checks.check_set_params,
    ):
        check(kind.__name__, kind())
    X, y = data(20)
    model = kind()
    before = model.get_params()
    assert model.fit(X, y) is model and model.get_params() == before
    assert all(name.endswith("_") or name[0] == "_" for name in vars(model).keys() - before.keys())
    assert np.array_equal(model.fit(*data(30)).fit(X, y).weights_, kind().fit(X, y).weights_)


def test_features_that_are_mostly_zero_are_not_standardised():
    X, Y = table(40)
    assert tr.MultiLabelSVM().fit(sparse.csr_matrix(X), Y).options_.scale == "standard"
    assert tr.MultiLabelSVM().fit(np.eye(40), Y).options_.scale == "none"


def test_a_weight_counts_as_copies():
    X, Y = table(30)
    weights = 1 + np.arange(30) % 3
    weighted = tr.MultiLabelSVM(gap=1e-4).fit(X, Y, sample_weight=weights)
    copied = tr.MultiLabelSVM(gap=1e-4).fit(X.repeat(weights, 0), Y.repeat(weights, 0))
    assert weighted.figures_.primal == pytest.approx(copied.figures_.primal, rel=1e-3)


def test_graphs_without_edges_or_edge_features():
    X, y = graphs(20)
    plain = [(nodes, edges) for nodes, edges, _ in X] + [(np.ones((1, 1)), [])]
    model = tr.GraphSVM().fit(plain, y + [[5]])
    assert model.predict(plain[-1:])[0].tolist() == [5]
    assert tr.GraphSVM().fit(X, y).predict(plain[-1:])[0].tolist() == [5]


def test_stopping_early_warns():
    with pytest.warns(ConvergenceWarning, match="raise passes"):
        assert not tr.MultiLabelSVM(1e-4, passes=1).fit(*table(50)).converged_


X, Y = table(10)
ITEMS, TAGS = chains(3)
NODES, LABELS = np.eye(2), [[0, 1]]


@pytest.mark.parametrize(
    "call, message",
    [
        (lambda: tr.MultiLabelSVM().fit(X * np.nan, Y), r"X\[0, 0\] is nan"),
        (lambda: tr.MultiLabelSVM().fit(sparse.csr_matrix(X * np.nan), Y), r"X.data\[0\] is nan"),
        (lambda: tr.MultiLabelSVM().fit(X[0], Y), "X must have the shape"),
        (lambda: tr.MultiLabelSVM().fit(X[:0], Y[:0]), "X has no examples"),
        (lambda: tr.MultiLabelSVM().fit(X[:, :0], Y), "X has no features"),
        (lambda: tr.MultiLabelSVM().fit(X, None), "y must have the shape"),
        (lambda: tr.MultiLabelSVM().fit(X, Y[:5]), r"y must have the shape \(10, labels\)"),
        (lambda: tr.MultiLabelSVM().fit(X, 2 * Y - 1), r"y\[.*\] is -1"),
        (lambda: tr.MultiLabelSVM().fit(X, Y, -np.ones(10)), r"sample_weight\[0\]"),
        (lambda: tr.MultiLabelSVM().fit(X, Y).predict(X[:, :4]), r"X must have .* \(rows, 5\)"),
        (lambda: tr.MultiLabelSVM(-1).fit(X, Y), "regularization must"),
        (lambda: tr.MultiLabelSVM(structure="chain").fit(X, Y), "structure 'chain'"),
        (lambda: tr.MultiLabelSVM(passes=0.5).fit(X, Y), "passes must"),
        (lambda: tr.MultiLabelSVM(options={"speed": 9}).fit(X, Y), "no run option 'speed'"),
        (lambda: tr.MultiLabelSVM(options={"lambda": 9}).fit(X, Y), "options may not"),
        (lambda: tr.ChainSVM().fit(X, Y), r"X\[0\] must have the shape"),
        (lambda: tr.ChainSVM().fit(ITEMS, TAGS[:2]), "y has 2 examples, and needs 3"),
        (lambda: tr.ChainSVM().fit(ITEMS, [["a"]] * 3), r"y\[0\] must have the shape"),
        (lambda: tr.ChainSVM().fit([NODES], [[0, np.nan]]), r"y\[0\]\[1\] is nan"),
        (lambda: tr.ChainSVM().fit([NODES, np.eye(3)], LABELS), r"X\[1\] must have the shape"),
        (lambda: tr.ChainSVM().fit([NODES[:0]], [[]]), r"X\[0\] has no rows"),
        (lambda: tr.GraphSVM().fit([NODES], LABELS), r"X\[0\] must be \(nodes, edges\)"),
        (lambda: tr.GraphSVM().fit([(NODES, [[0, 2]])], LABELS), r"X\[0\]\[1\]\[0, 1\] is 2"),
        (lambda: tr.GraphSVM().fit([(NODES, [[0, 1]], NODES)], LABELS), r"X\[0\]\[2\] must"),
    ],
)
def test_a_wrong_argument_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()
