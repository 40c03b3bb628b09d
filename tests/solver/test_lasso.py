"""The active-set solver, against the conditions that define its answer."""

import numpy as np
import pytest

from fsel.solver.newton.lasso import minimise


@pytest.mark.parametrize("seed", range(12))
def test_it_meets_the_conditions_of_the_minimum(seed):
    rng = np.random.default_rng(seed)
    rows, size = rng.choice([8, 60]), 25
    x = rng.normal(size=(rows, size)) * 10 ** rng.uniform(-1, 2, size)
    x[:, 1:4] = np.eye(3)[rng.choice(3, rows)]  # with the last column, these depend on each other
    x[:, -1] = 1
    hessian = x.T @ x + np.diag(1e-9 * (x**2).sum(axis=0) + 1e-9)
    start = rng.normal(size=size) * (rng.random(size) < 0.5)
    first_pull = x.T @ rng.normal(size=rows) * 10
    w, pull = start.copy(), first_pull.copy()
    minimise(hessian, pull, w, size - 1)
    left = first_pull - hessian @ (w - start)
    np.testing.assert_allclose(pull, left, atol=1e-5)
    weighted = np.flatnonzero(w[:-1])
    np.testing.assert_allclose(left[weighted], np.sign(w[weighted]), atol=1e-4)
    assert np.abs(left[:-1]).max() <= 1 + 1e-4
    assert abs(left[-1]) < 1e-4
