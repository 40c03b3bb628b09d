from itertools import combinations

import numpy as np
import pytest
import scipy.sparse as sp
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss

import fsel
from fsel.models.data import Data
from fsel.select import stepwise
from fsel.select.base import Request
from fsel.select.stepwise.lesson import lesson
from fsel.select.stepwise.student import fitted
from fsel.spec.options.learning import Size
from tests.support.matrices import select


def echoes(seed, rows=600):
    """Column 0 tells most, 1 and 2 mostly repeat it, and 3 and 4 tell less but are new."""
    rng = np.random.default_rng(seed)
    x = rng.random((rows, 8)) < 0.4
    x[:, 1:3] = np.where(rng.random((rows, 2)) < 0.85, x[:, :1], x[:, 1:3])
    y = x[:, [0, 3, 4]] @ [4, -1.5, 1.5] + rng.logistic(size=rows) > 1.5
    return x.astype(np.float32), y.astype(int)


@pytest.mark.parametrize("seed", range(3))
def test_it_finds_the_best_subset_where_a_filter_takes_echoes(seed):
    x, y = echoes(seed)

    def loss(columns):
        own = x[:, columns]
        return log_loss(y, LogisticRegression().fit(own, y).predict_proba(own))

    data = Data(sp.csr_array(x), y, 2)
    best = min(combinations(range(8), 3), key=loss)
    assert tuple(sorted(select("stepwise", data, k=3).columns)) == best
    assert sorted(select("chi2", data, k=3).columns) == [0, 1, 2]


def test_a_size_gives_the_same_set_alone_and_among_others(data):
    request = Request(np.ones(300, bool), (Size(k=30), Size(k=4), Size(k=12)))
    [together] = stepwise.select(data, [request], None)
    for size, kept in zip(request.sizes, together, strict=True):
        assert kept.columns.tolist() == select("stepwise", data, k=size.k).columns.tolist()


def test_equal_and_empty_columns_come_last():
    x, y = echoes(0)
    data = Data(sp.csr_array(np.column_stack([0 * y, x[:, [0, 0, 3]]])), y, 2)
    kept = select("stepwise", data, k=4)
    assert kept.columns[:2].tolist() == [1, 3]
    assert sorted(kept.columns[2:]) == [0, 2]
    assert not kept.scores[2:].any()


def test_the_student_converges_to_scikit_learns_fit_of_the_soft_targets():
    x, y = echoes(1)
    task = lesson(Data(sp.csr_array(x), y, 2), Request(np.ones(len(y), bool), ()))
    student = fitted(task, task.x.tocsc(), np.arange(8), np.zeros((1, 9, 8), np.float32), 60)
    chances = task.targets[0, :, 0]
    peer = LogisticRegression(alpha=task.penalty, tol=1e-8, max_iter=1000).fit(
        np.vstack([x, x]), np.repeat([1, 0], len(x)), np.append(chances, 1 - chances)
    )
    assert student.weights[0, :, 0] == pytest.approx([*peer.coef_[0], *peer.intercept_], abs=0.02)


def test_the_estimator_is_not_misled_by_the_columns_scales():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(500, 6))
    y = x[:, 1] - x[:, 4] + rng.logistic(size=500) / 2 > 0
    selector = fsel.StepwiseSelector(2).fit(x * [1e4, 1e-3, 1, 50, 1e5, 1] + 2000, y)
    assert sorted(selector.ranking_) == [1, 4]
