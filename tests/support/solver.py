"""Seeded problems, and answers to them from solvers that share no code with fsel's."""

import numpy as np
import scipy.sparse as sp
from liblinear.liblinearutil import train
from scipy.optimize import minimize
from scipy.special import logsumexp, softmax
from threadpoolctl import threadpool_limits


def make(seed, n=500, d=80, classes=2, kind="binary", noise=1.0, density=0.15):
    """By default too large to count as a toy, so that it runs in lanes."""
    rng = np.random.default_rng(seed)
    x = (rng.random((n, d)) < density * rng.uniform(0.1, 2, d)).astype(float)
    if kind == "counts":
        x *= rng.geometric(0.4, (n, d))
    elif kind != "binary":
        x *= rng.normal(size=(n, d))
    truth = rng.normal(size=(d, classes)) * (rng.random((d, 1)) < 0.4)
    y = ((x - x.mean(0)) @ truth + noise * rng.gumbel(size=(n, classes))).argmax(1)
    if kind == "unscaled":
        x *= 10 ** rng.uniform(-3, 6, d)
    return sp.csr_array(x), y


def full_weights(model, width):
    weights = np.zeros((width, len(model.intercept)))
    weights[model.columns] = model.weights
    return weights


def objective(x, y, w, b, penalty, cost):
    """Of a binary model if `w` has one column, else of softmax."""
    scores = x @ w + b
    if w.shape[1] == 1:
        scores = np.hstack([0 * scores, scores])
    loss = logsumexp(scores, axis=1) - scores[np.arange(len(y)), y.astype(int)]
    return (np.abs(w).sum() if penalty == "l1" else (w**2).sum() / 2) + (cost * loss).sum()


def liblinear_optimum(x, y, penalty, C, intercept=True):
    options = f"-q -s {6 if penalty == 'l1' else 0} -c {C} -e 1e-6" + " -B 1 -R" * intercept
    model = train(y.astype(float), sp.csr_matrix(x, dtype=float), options)
    w, b = model.get_decfun(model.get_labels().index(1))
    return objective(x, y, np.array(w)[:, None], b, penalty, C)


def scipy_optimum(x, y, penalty, cost, intercept=True, outputs=1):
    """L-BFGS-B on rescaled columns, with an L1 weight split into two non-negative parts."""
    x = x.toarray()
    scale = np.maximum(np.abs(x).max(axis=0), 1)[:, None]
    parts, size = 1 + (penalty == "l1"), x.shape[1] * outputs
    own = np.eye(max(outputs, 2))[y.astype(int)]

    def value_and_gradient(v):
        halves = v[: parts * size].reshape(parts, -1, outputs) / scale
        w, b = halves[0] - halves[1:].sum(0), v[parts * size :] * intercept
        scores = x @ w + b
        proba = softmax(np.hstack([0 * scores, scores]) if outputs == 1 else scores, axis=1)
        residual = ((proba - own).T * cost).T[:, -outputs:]
        value, slope = objective(x, y, w, b, penalty, cost), x.T @ residual
        if penalty == "l1":
            value, slopes = value - np.abs(w).sum() + halves.sum(), [1 + slope, 1 - slope]
        else:
            slopes = [slope + w]
        return value, np.append(np.array(slopes) / scale, residual.sum(0) * intercept)

    bounds = [(0 if penalty == "l1" else None, None)] * (parts * size) + [(None, None)] * outputs
    options = {"maxiter": 1500, "ftol": 1e-13, "gtol": 1e-10}
    start = np.zeros(len(bounds))
    with threadpool_limits(1):  # BLAS threads only slow so small a problem
        return minimize(value_and_gradient, start, jac=True, bounds=bounds, options=options).fun


def assert_optimal(model, x, y, penalty, cost, reference):
    """The model has the objective that it claims, and its bound holds against the `reference`."""
    reached = objective(x, y, full_weights(model, x.shape[1]), model.intercept, penalty, cost)
    assert model.converged
    assert model.gap <= 1e-3
    np.testing.assert_allclose(model.objective, reached, rtol=1e-6)
    assert reached <= reference * (1 + model.gap + 1e-6)


def assert_identical(a, b):
    np.testing.assert_array_equal(a.columns, b.columns)
    np.testing.assert_array_equal(a.weights, b.weights)
    np.testing.assert_array_equal(a.intercept, b.intercept)
    assert (a.objective, a.gap) == (b.objective, b.gap)
