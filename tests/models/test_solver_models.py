"""Predictions, classes without rows, mistakes, and the scikit-learn estimator."""

import numpy as np
import pytest
import scipy.sparse as sp
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks
from solver_cases import make

from fsel.estimators import LogisticClassifier
from fsel.models.linear import LinearModel
from fsel.models.logistic import Fit, fit_many
from fsel.runtime.errors import FselError

ROW = sp.csr_array((1, 2))


def constant(scores, scheme, classes):
    weights = np.empty((0, len(scores)))
    return LinearModel(np.empty(0, int), weights, np.array(scores), scheme, classes, 0, 0, True)


@pytest.mark.parametrize(
    ("scores", "scheme", "expected"),
    [
        ([2], "ovr", [0.1192, 0.8808]),
        ([2, 0, -2], "ovr", [0.5872, 0.3333, 0.0795]),
        ([2, 0, -2], "softmax", [0.8668, 0.1173, 0.0159]),
        ([-2, -4, -2], "ovo", [0.8668, 0.1173, 0.0159]),
    ],
)
def test_probabilities(scores, scheme, expected):
    model = constant(scores, scheme, len(expected))
    np.testing.assert_allclose(np.exp(model.log_proba(ROW)), [expected], atol=1e-4)
    assert model.predict(ROW) == np.argmax(expected)


def test_one_vs_one_goes_by_votes_then_summed_margin_then_label():
    assert constant([-0.1, -0.1, 9], "ovo", 3).predict(ROW) == 0
    assert constant([1, -1, 3], "ovo", 3).predict(ROW) == 2
    assert constant([1, -1, 1], "ovo", 3).predict(ROW) == 0


@pytest.mark.parametrize("scheme", ["ovr", "ovo", "softmax"])
@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("present", [[1, 2, 3], [0, 3], [2]])
def test_a_class_without_training_rows_is_never_predicted(scheme, intercept, present):
    x, y = make(1, classes=4, kind="signed")
    rows = np.isin(y, present)
    (model,) = fit_many(x, y, [Fit(rows)], scheme=scheme, fit_intercept=intercept)
    assert model.converged
    assert np.isfinite(model.intercept).all()
    assert set(model.predict(x * 1e6)) == set(present)
    assert (model.predict(x) == y)[rows].mean() > 0.7
    np.testing.assert_allclose(np.exp(model.log_proba(x))[:, present].sum(axis=1), 1)


@pytest.mark.parametrize("only", [0, 1])
def test_two_classes_with_rows_of_one(only):
    x, y = make(2)
    (model,) = fit_many(x, y, [Fit(y == only)], penalty="l1")
    assert set(model.predict(x)) == {only}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"penalty": "l3"}, "Unknown penalty"),
        ({"scheme": "all"}, "Unknown scheme"),
        ({"tolerance": 0}, "tolerance"),
        ({"threads": 0}, "threads"),
        ({"n_classes": 1}, "two classes"),
        ({"y": np.array([0, 1])}, "each of the 3 rows"),
        ({"y": np.array([0, 0.5, 1])}, "integer class code"),
        ({"y": np.array([-1, 1, 1])}, "between 0 and 1"),
        ({"x": np.diag([1, np.nan, 1])}, "NaN or infinity"),
        ({"x": np.diag([1, 1j, 1])}, "real numbers"),
        ({"fits": [Fit(C=0)]}, "C must be"),
        ({"fits": [Fit(C=np.inf)]}, "C must be"),
        ({"fits": [Fit(np.ones(2))]}, "one weight for each"),
        ({"fits": [Fit(np.array([1, -1, 1]))]}, "not negative"),
        ({"fits": [Fit(np.zeros(3))]}, "no row to train on"),
        ({"fits": [Fit(columns=np.array([3]))]}, "between 0 and 2"),
        ({"fits": [Fit(columns=np.ones(3, bool))]}, "integer ids"),
    ],
)
def test_mistakes_are_named(change, message):
    with pytest.raises(FselError, match=message):
        fit_many(**{"x": np.eye(3), "y": np.array([0, 1, 1]), "fits": [Fit()]} | change)


@parametrize_with_checks(
    [LogisticClassifier(), LogisticClassifier("l1"), LogisticClassifier(scheme="softmax")]
)
def test_estimator_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("class_weight", [None, "balanced", {"a": 3, "b": 1, "c": 0.5}])
def test_estimator_agrees_with_scikit_learn(class_weight):
    x, y = make(3, classes=3)
    labels, weights = np.array(list("abc"))[y], np.random.default_rng(0).random(len(y))
    ours = LogisticClassifier(scheme="softmax", class_weight=class_weight, tolerance=1e-12)
    peer = LogisticRegression(class_weight=class_weight, tol=1e-10, max_iter=1000)
    for estimator in (ours, peer):
        estimator.fit(x, labels, sample_weight=weights)
    np.testing.assert_allclose(ours.coef_, peer.coef_, atol=1e-4)
    np.testing.assert_allclose(ours.predict_proba(x), peer.predict_proba(x), atol=1e-4)


def test_estimator_in_a_grid_search():
    x, y = make(4, kind="counts", noise=0.1)
    pipeline = make_pipeline(TfidfTransformer(), LogisticClassifier("l1"))
    search = GridSearchCV(pipeline, {"logisticclassifier__C": [1e-3, 10]}, cv=3).fit(x, y)
    assert search.best_params_ == {"logisticclassifier__C": 10}
    assert search.best_score_ > 0.8
