"""The objective reached, against LIBLINEAR, SciPy and scikit-learn."""

import lzma

import numpy as np
import pytest
import scipy.sparse as sp
from sklearn.datasets import load_svmlight_file
from sklearn.linear_model import LogisticRegression

from fsel.models.logistic import Fit, NotConvergedWarning, fit_many
from fsel.runtime.errors import FselError
from fsel.solver import block, routes
from fsel.solver.newton import descent, hessian
from fsel.solver.newton import solve as newton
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
    monkeypatch.setattr(routes.Shape, "epochs", lambda *_: 1000)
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


def test_a_tight_tolerance_is_met_on_a_wide_matrix(penalty, monkeypatch):
    monkeypatch.setattr(hessian, "MOST_FORMED", 0)
    x, y = make(7, n=1500, d=900, density=0.03)
    (model,) = fit_many(x, y, [Fit(C=3)], penalty=penalty, tolerance=1e-9)
    assert model.gap <= 1e-9
    assert_optimal(model, x, y, penalty, 3, liblinear_optimum(x, y, penalty, 3))


def test_a_fit_cut_short_says_so(penalty, monkeypatch):
    monkeypatch.setattr(block.Block, "_rounds", lambda *_: [range(2), range(10**6, 10**6)])
    monkeypatch.setattr(descent, "MAX_STEPS", 1)
    x, y = make(8)
    with pytest.warns(NotConvergedWarning, match="1 of 1 fits"):
        (model,) = fit_many(x, y, [Fit(C=10)], penalty=penalty)
    assert not model.converged
    assert 1e-3 < model.objective / liblinear_optimum(x, y, penalty, 10) - 1 <= model.gap
    with pytest.raises(FselError, match="1 of 1 fits did not converge"):
        fit_many(x, y, [Fit(C=10)], penalty=penalty, must_converge=True)


@pytest.mark.parametrize("classes", [2, 5])
@pytest.mark.parametrize("noise", [0, 1], ids=["separable", "noisy"])
def test_the_lanes_stay_steady_at_a_large_C(penalty, classes, noise, lanes_only):
    x, y = make(9, n=300, d=600, classes=classes, kind="counts", noise=noise, density=0.05)
    (model,) = fit_many(x, y, [Fit(C=300)], penalty=penalty, scheme="softmax")
    assert_optimal(
        model, x, y, penalty, 300, scipy_optimum(x, y, penalty, 300, True, len(model.intercept))
    )


@pytest.mark.parametrize("classes", [2, 3])
def test_equal_rows_with_different_labels(penalty, classes, lanes_only):
    rng = np.random.default_rng(0)
    x, y = make(10, n=60, d=150, classes=classes, density=0.05)
    tokens = (60 ** rng.random(1500)).astype(int) - 1
    x, y = x[tokens], np.where(rng.random(1500) < 0.8, y[tokens], rng.choice(classes, 1500))
    weights = rng.choice([0, 1, 2], 1500)
    (model,) = fit_many(x, y, [Fit(weights, 100)], penalty=penalty, scheme="softmax")
    reference = scipy_optimum(x, y, penalty, 100 * weights, True, len(model.intercept))
    assert_optimal(model, x, y, penalty, 100 * weights, reference)


def test_a_class_of_a_few_rows_among_many(penalty, lanes_only):
    x, _ = make(11, n=20_000, d=100, density=0.05)
    y = np.zeros(20_000, int)
    y[x[:, [0]].nonzero()[0][:12]] = 1
    (model,) = fit_many(x, y, [Fit(C=4)], penalty=penalty)
    assert_optimal(model, x, y, penalty, 4, liblinear_optimum(x, y, penalty, 4))


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("C", [0.01, 1, 1000])
def test_a_tall_table_as_it_comes(penalty, classes, C):
    """Years, incomes, a rare flag and a one-hot category; enough rows to start from a sample."""
    rng, n = np.random.default_rng(0), 9000
    hidden, category = rng.normal(size=(n, 2)), np.eye(3)[rng.choice(3, n)]
    plain = np.column_stack([hidden, category, np.arange(n) % 3001 == 7])
    y = (plain @ rng.normal(size=(6, classes)) + rng.gumbel(size=(n, classes))).argmax(axis=1)
    spread = plain * [10, 3e4, 1, 1, 1, 1]
    x = spread + np.array([2000, 2e5, 0, 0, 0, 0])
    (model,) = fit_many(x, y, [Fit(C=C)], penalty=penalty, scheme="softmax")
    # A free intercept absorbs the offsets, so the reference can do without them.
    reference = scipy_optimum(sp.csr_array(spread), y, penalty, C, True, len(model.intercept))
    assert_optimal(model, x, y, penalty, C, reference)


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("intercept", [True, False])
def test_a_few_rows_of_many_measurements(penalty, classes, intercept):
    x, y = make(12, n=40, d=300, classes=classes, kind="signed", density=1)
    x, y = sp.vstack([x, x[:3]], format="csr"), np.append(y, (y[:3] + 1) % classes)
    fits = [Fit(C=0.1), Fit(C=100)]
    models = fit_many(x, y, fits, penalty=penalty, scheme="softmax", fit_intercept=intercept)
    for fit, model in zip(fits, models, strict=True):
        reference = scipy_optimum(x, y, penalty, fit.C, intercept, len(model.intercept))
        assert_optimal(model, x, y, penalty, fit.C, reference)


def test_wide_text_with_a_length_and_a_year(penalty):
    words, y = make(13, n=400, d=4000, density=0.01)
    rng = np.random.default_rng(0)
    numbers = np.column_stack([rng.lognormal(8 + y, 1), 20 * rng.random(400)])
    x, plain = (
        sp.hstack([words, n], format="csr") for n in (numbers + np.array([0, 2000]), numbers)
    )
    (model,) = fit_many(x, y, [Fit()], penalty=penalty)
    assert_optimal(model, x, y, penalty, 1, scipy_optimum(plain, y, penalty, 1))


def test_movie_reviews(penalty, corpora, lanes_only):
    with lzma.open(corpora / "movie-reviews" / "polarity.svm.xz") as file:
        x, y = load_svmlight_file(file)
    (model,) = fit_many(x, y > 0, [Fit()], penalty=penalty)
    assert_optimal(model, x, y > 0, penalty, 1, liblinear_optimum(x, y > 0, penalty, 1))
