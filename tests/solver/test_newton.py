"""The duals that a Newton step gives, and the cells that a design stores."""

import numpy as np
import pytest
import scipy.sparse as sp

from fsel.models.logistic import Fit, fit_many
from fsel.solver.newton import descent
from fsel.solver.newton.design import Design
from tests.support.solver import make


@pytest.mark.parametrize("penalty", ["l1", "l2"])
@pytest.mark.parametrize("fit_intercept", [True, False])
def test_the_models_duals_certify_sooner_and_truly(penalty, fit_intercept, monkeypatch):
    x, y = make(0, n=3000, d=12, kind="unscaled", density=1)
    steps, hessian = [], descent.Hessian

    def fitted(tolerance):
        steps.clear()
        options = {"penalty": penalty, "fit_intercept": fit_intercept, "tolerance": tolerance}
        return fit_many(x, y, [Fit(C=30)], **options)[0], len(steps)

    monkeypatch.setattr(descent, "Hessian", lambda *given: steps.append(1) or hessian(*given))
    model, fewer = fitted(1e-3)
    monkeypatch.setattr(descent, "FINE_TOLERANCE", 1)
    assert fewer < fitted(1e-3)[1]
    assert model.converged
    assert model.objective / (1 + model.gap) <= fitted(1e-8)[0].objective * (1 + 1e-12)


@pytest.mark.parametrize("columns", [None, np.array([1, 4]), np.array([], int)])
def test_a_mostly_empty_array_is_stored_as_scipy_would(columns):
    rng = np.random.default_rng(0)
    x = np.asfortranarray(rng.integers(-3, 4, (50, 6)) * (rng.random((50, 6)) < 0.2))
    [slab] = Design.of(x, np.arange(50), columns, False, False, map).slabs
    expected = sp.csr_array(x if columns is None else x[:, columns])
    for part in ("indptr", "indices", "data"):
        assert np.array_equal(getattr(slab, part), getattr(expected, part))
