"""Structured SVMs that train through the relaxation, and follow scikit-learn's conventions."""

from __future__ import annotations

import warnings
from typing import TYPE_CHECKING, Any, Mapping, NamedTuple, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _checks, _datasets, _native
from ._checks import Floats, Ints, Path
from ._datasets import Inputs
from ._records import Bounds, Record, parse

if TYPE_CHECKING:
    BaseEstimator = object
    ConvergenceWarning, NotFittedError = UserWarning, ValueError
else:
    try:
        from sklearn.base import BaseEstimator
        from sklearn.exceptions import ConvergenceWarning, NotFittedError
    except ImportError:  # They still fit, predict and pickle.
        BaseEstimator, ConvergenceWarning, NotFittedError = object, UserWarning, ValueError

_Self = TypeVar("_Self", bound="StructuredSVM")


def _option_text(value: Any) -> str:
    if isinstance(value, (bool, np.bool_)):
        return "true" if value else "false"
    return "auto" if value is None else str(value)


class _Answers(NamedTuple):
    """The labels and the margins are those of all examples, end to end."""

    node_counts: Ints
    labels: Ints
    distance_bounds: Floats
    margins: Floats

    def by_example(self, rows: NDArray[Any]) -> list[NDArray[Any]]:
        return np.split(rows, np.cumsum(self.node_counts)[:-1])


def _mean(values: NDArray[Any], sample_weight: ArrayLike | None) -> float:
    if sample_weight is None:
        return float(values.mean())
    return float(np.average(values, weights=_datasets.weights(sample_weight, len(values))))


class StructuredSVM(BaseEstimator):
    """What the three estimators share. They train as `tightrope train` does, with its defaults.

    regularization: lambda. The objective is lambda/2 |w|^2 plus the mean hinge. None chooses it.
    structure: which labels are joined; "none" is the baseline.
    scale: "standard", "standard-dense", "unit" or "none".
    inference: "relaxed", "tightened" or "exact".
    costs: what each kind of mistake costs: "uniform", "balanced", or a file of costs.
    tune: "lambda", or such as "structure=none,full", chooses options by cross-validation.
    gap, passes: training stops at this proven relative gap, or after so many passes.
    holdout: the share of examples kept from training, which gives the held-out bound.
    delta: the chance that a guarantee may fail.
    options: any other flags of `tightrope train`, such as {"trainer": "subgradient"}.
    random_state: the seed. None is 0, so every fit can be repeated.
    threads: every core by default. The weights do not depend on it.
    time_limit: seconds, after which fit() keeps the weights so far, with a warning.

    After fit():

    bounds_: each bound by name, with its `value`, and whether it is `vacuous` or a `guarantee`.
    figures_: the run's figures by name, such as "train.integral_share" and "test.hamming".
    options_: every option as it was resolved.
    tuning_: with `tune`, the `best` options and all the `trials`; otherwise None.
    weights_: all the weights, as one array.
    converged_, n_iter_: whether the gap was reached, and the passes that were made.
    """

    bounds_: Bounds
    figures_: Record
    options_: Record
    tuning_: Record | None
    converged_: bool
    n_iter_: int
    n_features_in_: int
    classes_: NDArray[Any]

    def __init__(
        self,
        regularization: float | None = None,
        *,
        structure: str = "auto",
        scale: str = "auto",
        inference: str = "relaxed",
        costs: Path = "auto",
        tune: str | None = None,
        gap: float = 0.01,
        passes: int | None = None,
        holdout: float = 0.0,
        delta: float = 0.05,
        options: Mapping[str, Any] | None = None,
        random_state: int | np.random.RandomState | None = None,
        threads: int | None = None,
        time_limit: float | None = None,
    ) -> None:
        self.regularization = regularization
        self.structure = structure
        self.scale = scale
        self.inference = inference
        self.costs = costs
        self.tune = tune
        self.gap = gap
        self.passes = passes
        self.holdout = holdout
        self.delta = delta
        self.options = options
        self.random_state = random_state
        self.threads = threads
        self.time_limit = time_limit

    @property
    def weights_(self) -> Floats:
        """All the weights, which apply to the features once they are scaled."""
        if not self.__sklearn_is_fitted__():
            raise AttributeError("there are no weights_ before fit()")
        return np.frombuffer(self._run.weights())

    def distance_bounds(self, X: Any) -> Floats:
        """For each example, a range that holds its integrality distance; (0, 0) if it is tight."""
        return self._answers(X).distance_bounds

    def certify(self, X: Any, y: Any = None, *, delta: float | None = None) -> Record:
        """Bounds the expected integrality distance from fresh examples, and with `y` the error.

        The result has the keys of `tightrope certify --json`, among them `bounds.held_out` and
        `bounds.held_out_error`. Examples that training saw count against it.
        """
        inputs = self._new_inputs(X)
        data = inputs.data() if y is None else inputs.data(*self._labels(inputs, y, is_new=True))
        chance = _checks.chance("delta", self.delta if delta is None else delta)
        return parse(self._run.certify(data, chance, _checks.limits(self.threads)[0]))

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_run")

    def _inputs(self, X: Any, is_new: bool) -> Inputs:
        """New data must have the columns of the training data."""
        raise NotImplementedError

    def _labels(self, inputs: Inputs, y: Any, is_new: bool) -> tuple[NDArray[Any], Ints]:
        """The classes, and all examples' labels as the engine numbers them."""
        raise NotImplementedError

    def _new_inputs(self, X: Any) -> Inputs:
        if not self.__sklearn_is_fitted__():
            raise NotFittedError(f"this {type(self).__name__} is not fitted yet; call fit() first")
        return self._inputs(X, is_new=True)

    def _answers(self, X: Any, exact: bool = False, margins: bool = False) -> _Answers:
        inputs = self._new_inputs(X)
        threads = _checks.limits(self.threads)[0]
        labels, distances, found = self._run.predict(inputs.data(), bool(exact), margins, threads)
        return _Answers(
            inputs.node_counts,
            np.frombuffer(labels, np.int32),
            np.frombuffer(distances).reshape(-1, 2),
            np.frombuffer(found),
        )

    def _run_options(self) -> dict[str, str]:
        seed = 0 if self.random_state is None else self.random_state
        if isinstance(seed, np.random.RandomState):
            seed = seed.randint(_checks.LARGEST_INT)
        if self.regularization is not None:
            _checks.number("regularization", self.regularization, 1e-12, 1e12)
        named = ("structure", "scale", "inference", "costs", "gap", "passes", "holdout", "delta")
        chosen = {name: getattr(self, name) for name in named}
        chosen["lambda"] = self.regularization
        chosen["tune"] = "none" if self.tune is None else _checks.text("tune", self.tune)
        chosen["seed"] = _checks.whole("random_state", seed, 0, 2**64 - 1)
        if not isinstance(self.options or {}, Mapping):
            raise ValueError("options must map the names of flags to their values")
        for name, value in (self.options or {}).items():
            if name in chosen:
                raise ValueError(f"options may not set {name!r}, which is a parameter of its own")
            chosen[_checks.text("each key of options", name).replace("_", "-")] = value
        return {name: _option_text(value) for name, value in chosen.items()}

    def _train(self: _Self, X: Any, y: Any, sample_weight: ArrayLike | None) -> _Self:
        inputs = self._inputs(X, is_new=False)
        classes, labels = self._labels(inputs, y, is_new=False)
        data = inputs.data(classes, labels, sample_weight)
        limits = _checks.limits(self.threads, self.time_limit)
        self._run = _native.Run(data, self._run_options(), limits)
        report = parse(self._run.report())
        self.bounds_, self.figures_, self.options_ = report.bounds, report.figures, report.options
        self.tuning_ = report.tuning
        self.converged_ = report.status == "converged"
        self.n_iter_ = int(np.ceil(report.figures.passes))
        self.n_features_in_, self.classes_ = inputs.columns, classes
        self._edge_columns = inputs.edge_features.shape[1]
        for message in report.warnings:
            warnings.warn(message, stacklevel=3)
        # A trainer that proves no gap always makes all its passes.
        if report.status == "unfinished" or (not self.converged_ and "gap" in report.figures):
            limit = "time_limit" if report.status == "unfinished" else "passes"
            message = f"training stopped before it converged; raise {limit}"
            warnings.warn(message, ConvergenceWarning, stacklevel=3)
        return self


class MultiLabelSVM(StructuredSVM):
    """Labels that are each on or off, with a weight for each pair being on together.

    X is (examples, features), dense or sparse. y is (examples, labels), of 0 and 1. The structure
    is "full", "tree" or "none". StructuredSVM lists the parameters and the fitted attributes.
    """

    _estimator_type = "classifier"

    def fit(self, X: Any, y: Any, sample_weight: ArrayLike | None = None) -> MultiLabelSVM:
        """Trains from the start. An example of weight 2 counts as two copies of it."""
        self._train(X, y, sample_weight)
        self.__dict__.pop("feature_names_in_", None)
        if hasattr(X, "columns") and all(isinstance(name, str) for name in X.columns):
            self.feature_names_in_ = np.array(X.columns, object)
        return self

    def predict(self, X: Any, *, exact: bool = False) -> NDArray[np.int_]:
        """(examples, labels) of 0 and 1. A fractional example is rounded, or solved if `exact`."""
        return self._answers(X, exact).labels.reshape(-1, len(self.classes_)).astype(int)

    def decision_function(self, X: Any) -> Floats:
        """(examples, labels): the best score with the label on, less the best with it off."""
        margins = self._answers(X, exact=True, margins=True).margins
        return margins.reshape(-1, len(self.classes_), 2)[..., 1]

    def score(self, X: Any, y: Any, sample_weight: ArrayLike | None = None) -> float:
        """The share of examples whose labels are all right, as for scikit-learn's classifiers."""
        predicted = self.predict(X)
        is_right = (predicted == _datasets.table_labels(y, *predicted.shape)).all(axis=1)
        return _mean(is_right, sample_weight)

    def _inputs(self, X: Any, is_new: bool) -> Inputs:
        if is_new and hasattr(X, "columns") and hasattr(self, "feature_names_in_"):
            if list(X.columns) != list(self.feature_names_in_):
                raise ValueError("X must have the columns that fit() saw, in the same order")
        return _datasets.table_inputs(X, self.n_features_in_ if is_new else None)

    def _labels(self, inputs: Inputs, y: Any, is_new: bool) -> tuple[NDArray[Any], Ints]:
        count = len(self.classes_) if is_new else None
        labels = _datasets.table_labels(y, len(inputs.node_counts), count)
        return np.arange(labels.shape[1]), labels

    def _more_tags(self) -> dict[str, bool]:
        return {"multilabel": True, "multioutput_only": True, "requires_y": True}

    def __sklearn_tags__(self) -> Any:
        """The same for scikit-learn 1.6 and later."""
        from sklearn.utils import ClassifierTags

        tags = getattr(super(), "__sklearn_tags__")()
        tags.estimator_type = "classifier"
        tags.classifier_tags = ClassifierTags(multi_class=False, multi_label=True)
        tags.input_tags.sparse = tags.target_tags.required = tags.target_tags.multi_output = True
        tags.target_tags.single_output = False
        return tags


class _NodeLabeller(StructuredSVM):
    def fit(self: _Self, X: Any, y: Any, sample_weight: ArrayLike | None = None) -> _Self:
        """Trains from the start. Labels may be numbers or strings."""
        return self._train(X, y, sample_weight)

    def predict(self, X: Any, *, exact: bool = False) -> list[NDArray[Any]]:
        """An array for each example. A fractional one is rounded, or solved if `exact`."""
        answers = self._answers(X, exact)
        return answers.by_example(self.classes_[answers.labels])

    def decision_function(self, X: Any) -> list[Floats]:
        """For each example, (nodes, classes): the best score with that label, less that without."""
        answers = self._answers(X, exact=True, margins=True)
        return answers.by_example(answers.margins.reshape(-1, len(self.classes_)))

    def score(self, X: Any, y: Any, sample_weight: ArrayLike | None = None) -> float:
        """The mean, over the examples, of the share of labels that are right."""
        counts, labels, _, _ = self._answers(X)
        is_right = self.classes_[labels] == _datasets.node_labels(y, counts)
        shares = np.add.reduceat(1.0 * is_right, np.cumsum(counts) - counts) / counts
        return _mean(shares, sample_weight)

    def _labels(self, inputs: Inputs, y: Any, is_new: bool) -> tuple[NDArray[Any], Ints]:
        given = _datasets.node_labels(y, inputs.node_counts)
        try:
            # The engine matches labels by their text, so 1.0 must be spelt as training's 1 was.
            if is_new and np.isin(given, self.classes_).all():
                given = self.classes_[np.searchsorted(self.classes_, given)]
            classes, labels = np.unique(given, return_inverse=True)
        except TypeError:
            raise ValueError("y must hold labels of one kind, such as strings") from None
        return classes, labels.astype(np.int32)


class ChainSVM(_NodeLabeller):
    """A label for each item of a sequence, with a weight for each pair of neighbouring labels.

    X is a list of (items, features) matrices, dense or sparse, and y a list of arrays of labels.
    The structure is "chain" or "none". StructuredSVM lists the parameters and fitted attributes.
    """

    def _inputs(self, X: Any, is_new: bool) -> Inputs:
        return _datasets.chain_inputs(X, self.n_features_in_ if is_new else None)


class GraphSVM(_NodeLabeller):
    """A label for each node of a graph, with a weight for each ordered pair of labels.

    X is a list of (nodes, edges) or (nodes, edges, edge_features). `nodes` is (n, features), dense
    or sparse, `edges` is (m, 2), and `edge_features` has m rows. y is a list of arrays of labels.
    The structure is "graph" or "none". StructuredSVM lists the parameters and fitted attributes.
    """

    def _inputs(self, X: Any, is_new: bool) -> Inputs:
        columns = (self.n_features_in_, self._edge_columns) if is_new else (None, None)
        return _datasets.graph_inputs(X, *columns)
