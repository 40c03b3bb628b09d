import numpy as np
import pytest
import scipy.sparse as sp

from fsel.models.copies import representatives
from fsel.models.logistic import Fit, fit_many
from tests.support.solver import make


@pytest.mark.parametrize("n", [60, 500], ids=["newton", "lanes"])
@pytest.mark.parametrize("kind", ["binary", "signed"])
@pytest.mark.parametrize("scheme", ["ovr", "softmax"])
def test_l1_keeps_only_the_lowest_of_equal_columns(n, kind, scheme):
    x, y = make(5, n=n, d=30, classes=3, kind=kind)
    rows = np.arange(n) % 5 > 0
    twin = x.toarray()
    twin[~rows] = 1 - twin[~rows]  # equal on the training rows only
    x = sp.hstack([x, sp.csr_array(twin), x], format="csr")
    fits = [Fit(rows, 3), Fit(rows, 3, np.arange(89, 29, -1))]
    everything, without_first = fit_many(x, y, fits, penalty="l1", scheme=scheme)
    assert len(everything.columns) > 5
    assert everything.columns.max() < 30
    assert without_first.columns.min() >= 30
    assert without_first.columns.max() < 60
    assert without_first.objective == pytest.approx(everything.objective, rel=1e-3)


def test_columns_that_only_look_alike_are_both_kept():
    y = np.arange(400) < 200
    x = sp.csr_array(np.eye(4)[np.arange(400) // 100])
    (model,) = fit_many(x, y, [Fit()], penalty="l1", fit_intercept=False)
    assert model.columns.tolist() == [0, 1, 2, 3]


def test_representatives_equal_a_comparison_of_every_pair():
    dense = np.random.default_rng(0).choice([0, 0, 0, 1, -1, 2], (5, 300))
    x = sp.csr_array(dense + 10)
    x.data -= 10  # leaves explicit zeros
    for rows in (None, np.array([1, 0, 0.5, 1, 0])):
        seen = dense if rows is None else dense[rows > 0]
        expected = (seen[:, :, None] == seen[:, None, :]).all(axis=0).argmax(axis=1)
        np.testing.assert_array_equal(representatives(x, rows), expected)
