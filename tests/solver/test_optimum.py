"""The objective reached, against LIBLINEAR, SciPy and scikit-learn."""

import lzma

import numpy as np
import pytest
import scipy.sparse as sp
from sklearn.datasets import load_svmlight_file
from sklearn.linear_model import LogisticRegression

from fsel.models.logistic import Fit, NotConvergedWarning, fit_many
from fsel.solver import block, newton
from tests.support.solver import (
    assert_optimal,
    full_weights,
    liblinear_optimum,
    make,
    objective,
    scipy_optimum,
)

pytestmark = pytest.mark.parametrize("penalty", ["l1", "l2"])


@pytest.fixture
def lanes_only(monkeypatch):
    """Keep Newton from covering for the lane solver."""
    monkeypatch.setattr(newton, "solve", lambda *_: pytest.fail("the lanes did not converge"))


@pytest.mark.parametrize("kind", ["binary", "counts", "signed"])
@pytest.mark.parametrize("intercept", [True, False])
def test_lanes_match_liblinear(penalty, kind, intercept, lanes_only):
    x, y = make(1, kind=kind)
    ladder = [0.01, 0.1, 1, 4]
    models = fit_many(x, y, [Fit(C=C) for C in ladder], penalty=penalty, fit_intercept=intercept)
    for C, model in zip(ladder, models, strict=True):
        assert_optimal(model, x, y, penalty, C, liblinear_optimum(x, y, penalty, C, intercept))
        assert intercept or model.intercept[0] == 0


@pytest.mark.parametrize("kind", ["binary", "signed", "unscaled"])
@pytest.mark.parametrize("noise", [0, 1], ids=["separable", "noisy"])
def test_every_C_converges(penalty, kind, noise):
    x, y = make(2, n=300, d=30, kind=kind, noise=noise)
    ladder = [1e-4, 1e-2, 1, 1e2, 1e4]
    models = fit_many(x, y, [Fit(C=C) for C in ladder], penalty=penalty)
    for C, model in zip(ladder, models, strict=True):
        assert_optimal(model, x, y, penalty, C, scipy_optimum(x, y, penalty, C))


@pytest.mark.parametrize("seed", range(10))
def test_awkward_matrices(penalty, seed):
    """Empty and repeated rows and columns, a constant column, row weights, huge values."""
    rng = np.random.default_rng(seed)
    classes, intercept = 2 + seed % 2, seed % 3 > 0
    kind = rng.choice(["binary", "counts", "signed", "unscaled"])
    x, y = make(seed, n=rng.choice([40, 250]), d=20, classes=classes, kind=kind)
    x = x.toarray() * (rng.random((len(y), 1)) < 0.9) * (rng.random(20) < 0.9)
    x = np.hstack([x, x[:, :3], -x[:, 3:4], np.full((len(y), 1), rng.choice([1, -1e8]))])
    x, y = sp.csr_array(np.vstack([x, x[:20]])), np.append(y, y[:20])
    weights, C = rng.choice([0, 0.5, 1, 7], len(y)), 10.0 ** rng.integers(-4, 5)
    (model,) = fit_many(
        x, y, [Fit(weights, C)], penalty=penalty, scheme="softmax", fit_intercept=intercept
    )
    reference = scipy_optimum(x, y, penalty, C * weights, intercept, len(model.intercept))
    assert_optimal(model, x, y, penalty, C * weights, reference)


@pytest.mark.parametrize("intercept", [True, False])
def test_softmax_matches_scipy(penalty, intercept, lanes_only):
    x, y = make(3, classes=3)
    weights = np.random.default_rng(0).choice([0, 1, 2.5], len(y))
    (model,) = fit_many(
        x, y, [Fit(weights)], penalty=penalty, scheme="softmax", fit_intercept=intercept
    )
    reference = scipy_optimum(x, y, penalty, weights, intercept, outputs=3)
    assert_optimal(model, x, y, penalty, weights, reference)


def test_softmax_of_seven_classes_matches_scikit_learn(penalty, lanes_only):
    x, y = make(4, d=40, classes=7)
    (model,) = fit_many(x, y, [Fit()], penalty=penalty, scheme="softmax")
    peer = LogisticRegression(
        l1_ratio=float(penalty == "l1"), solver="saga", tol=1e-4, max_iter=5000, random_state=0
    ).fit(x, y)
    reference = objective(x, y, peer.coef_.T, peer.intercept_, penalty, 1)
    assert_optimal(model, x, y, penalty, 1, reference)


@pytest.mark.parametrize("scheme", ["ovr", "ovo"])
def test_each_binary_model_is_optimal(penalty, scheme, lanes_only):
    x, y = make(5, classes=3)
    (model,) = fit_many(x, y, [Fit()], penalty=penalty, scheme=scheme)
    weights = full_weights(model, x.shape[1])
    sides = [(y >= 0, k) for k in range(3)]
    if scheme == "ovo":
        sides = [(np.isin(y, pair), pair[1]) for pair in [(0, 1), (0, 2), (1, 2)]]
    for k, (rows, positive) in enumerate(sides):
        part, target = x[rows], y[rows] == positive
        reached = objective(part, target, weights[:, [k]], model.intercept[k], penalty, 1)
        assert reached == pytest.approx(liblinear_optimum(part, target, penalty, 1), rel=1e-3)


def test_rows_and_columns_restrict_the_problem(penalty, lanes_only):
    x, y = make(6)
    rng = np.random.default_rng(0)
    fits = [Fit(rng.random(500) < 0.8, 1, rng.permutation(80)[:k]) for k in (1, 20, 25, 80)]
    for fit, model in zip(fits, fit_many(x, y, fits, penalty=penalty), strict=True):
        assert set(model.columns) <= set(fit.columns)
        assert penalty == "l1" or model.columns.tolist() == sorted(fit.columns)
        reference = liblinear_optimum(x[fit.rows][:, fit.columns], y[fit.rows], penalty, 1)
        assert_optimal(model, x, y, penalty, fit.rows, reference)


@pytest.mark.parametrize("n", [100, 1000])
@pytest.mark.parametrize("width", [0, 3])
def test_the_intercept_is_not_penalised(penalty, n, width):
    y = np.arange(n) % 50 == 0
    fits = [Fit(), Fit(columns=np.array([]))]
    for model in fit_many(sp.csr_array((n, width)), y, fits, penalty=penalty):
        assert model.intercept[0] == pytest.approx(-3.8918, abs=5e-5)


def test_a_tight_tolerance_is_met_on_a_wide_matrix(penalty):
    x, y = make(7, n=1500, d=900, density=0.03)
    (model,) = fit_many(x, y, [Fit(C=3)], penalty=penalty, tolerance=1e-9)
    assert len(model.columns) > newton.DENSE_UNKNOWNS
    assert model.gap <= 1e-9
    assert_optimal(model, x, y, penalty, 3, liblinear_optimum(x, y, penalty, 3))


def test_a_fit_cut_short_says_so(penalty, monkeypatch):
    monkeypatch.setattr(block.Block, "_rounds", lambda self: [range(2), range(2, 2)])
    monkeypatch.setattr(newton, "MAX_STEPS", 1)
    x, y = make(8)
    with pytest.warns(NotConvergedWarning, match="1 of 1 fits"):
        (model,) = fit_many(x, y, [Fit(C=10)], penalty=penalty)
    assert not model.converged
    assert 1e-3 < model.objective / liblinear_optimum(x, y, penalty, 10) - 1 <= model.gap


def test_movie_reviews(penalty, corpora, lanes_only):
    with lzma.open(corpora / "movie-reviews" / "polarity.svm.xz") as file:
        x, y = load_svmlight_file(file)
    (model,) = fit_many(x, y > 0, [Fit()], penalty=penalty)
    assert_optimal(model, x, y > 0, penalty, 1, liblinear_optimum(x, y > 0, penalty, 1))
