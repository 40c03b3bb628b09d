import numpy as np
import pytest
import scipy.sparse as sp

from fsel.models.logistic import Fit, fit_many
from fsel.runtime.errors import FselError
from tests.support.commands import python
from tests.support.solver import make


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


def test_importing_the_api_loads_no_heavy_library():
    code = "import sys, fsel.models.logistic; print({'numba', 'sklearn'} & set(sys.modules))"
    assert python(code).stdout.strip() == "set()"


@pytest.mark.parametrize("penalty", ["l1", "l2"])
def test_labels_fitted_together_equal_those_fitted_alone(penalty):
    rng = np.random.default_rng(0)
    x = sp.csr_array(rng.random((300, 40)) < 0.2)
    y = x @ rng.normal(size=(40, 3)) + rng.logistic(size=(300, 3)) > [0, 2, 99]
    [together] = fit_many(x, y, [Fit()], penalty=penalty)
    for label in range(3):
        [alone] = fit_many(x, y[:, label], [Fit()], penalty=penalty)
        assert together.decision(x)[:, label] == pytest.approx(alone.decision(x)[:, 0])
        assert (together.predict(x)[:, label] == alone.predict(x)).all()
