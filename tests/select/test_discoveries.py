import numpy as np
import pytest
import scipy.sparse as sp
from scipy import optimize, stats
from scipy.special import log_softmax

import fsel
from fsel.models.data import Data
from fsel.select import wald
from fsel.select.base import Request
from fsel.select.dependence import design_effects, halves, unit_sums
from fsel.select.discoveries import benjamini_hochberg, by_inclusion_rate
from fsel.select.registry import SELECTORS, Ranking
from fsel.spec.options.learning import Size


def discover(method, x, y, units=None, **size):
    data = Data(sp.csr_array(x.astype(np.float32)), y, y.shape[1] if y.ndim == 2 else y.max() + 1)
    request = Request(np.ones(len(y), bool), (Size(**size or {"fdr": 0.1}),), units=units)
    [[kept]] = SELECTORS[method].load()(data, [request], Ranking())
    return sorted(kept.columns.tolist())


@pytest.mark.parametrize("seed", range(5))
def test_benjamini_hochberg_equals_scipys(seed):
    p = np.random.default_rng(seed).random(200) ** (1 + seed)
    assert (benjamini_hochberg(p, 0.1) == (stats.false_discovery_control(p) <= 0.1)).all()


def test_joined_splits_keep_what_all_find_and_drop_what_few_do():
    always = np.arange(30)
    columns, shares = by_inclusion_rate([np.append(always, 40 + n) for n in range(8)], 0.1)
    assert columns.tolist() == always.tolist()
    assert (shares == 1).all()
    assert not len(by_inclusion_rate([always] * 3 + [always[:0]] * 5, 0.1)[0])


def test_a_filter_asks_for_association_and_l1_for_more_than_the_others_tell():
    rng = np.random.default_rng(0)
    x = rng.random((1500, 80)) < 0.3
    x[:, 4] = np.where(rng.random(1500) < 0.7, x[:, 0], x[:, 4])  # only an echo of column 0
    y = (x[:, :4] @ [2, 2, -2, -2] + rng.logistic(size=1500) > 0).astype(int)
    assert discover("l1", x, y) == [0, 1, 2, 3]
    assert set(discover("chi2", x, y)) >= {0, 1, 2, 3, 4}
    assert discover("l1", x, rng.permutation(y)) == discover("chi2", x, rng.permutation(y)) == []


def test_l1_finds_the_columns_of_several_classes_and_of_several_labels():
    rng = np.random.default_rng(1)
    x = rng.random((1200, 40)) < 0.3
    scores = 3 * x[:, :3] + rng.gumbel(size=(1200, 3))
    assert discover("l1", x, scores.argmax(axis=1)) == discover("l1", x, scores > 2) == [0, 1, 2]


def test_groups_that_share_a_label_are_no_evidence():
    rng = np.random.default_rng(2)
    groups = np.arange(1200) // 30
    x = rng.random((1200, 100)) < rng.beta(0.5, 1, (40, 100))[groups]
    y = rng.permutation(40)[groups] % 2
    x[:, 0] = (y == 1) ^ (rng.random(1200) < 0.05)
    assert len(discover("chi2", x, y)) > 50
    assert discover("chi2", x, y, groups) == discover("chi2", x, y, groups, p=0.001) == [0]
    assert discover("l1", x, y, groups) == [0]


def test_copies_of_rows_are_worth_one_row():
    rng = np.random.default_rng(3)
    x, y = rng.random((200, 5)) < 0.4, rng.random((200, 1)) < 0.5
    units = np.arange(800) // 4
    sums = unit_sums(units, np.ones(800, bool))
    assert design_effects(sp.csr_array(1.0 * x[units]), y[units], sums) == pytest.approx(4)


def test_halves_keep_units_whole_and_share_the_rows_evenly():
    rng = np.random.default_rng(4)
    units, rows = rng.integers(60, size=900), rng.random(900) < 0.8
    masks = halves(rows, units, 6, seed=0)
    assert len({mask.tobytes() for mask in masks}) == 6
    for mask in masks:
        assert not (mask & ~rows).any()
        assert not set(units[mask]) & set(units[rows & ~mask])
        assert mask.sum() == pytest.approx(rows.sum() / 2, abs=15)


def test_wald_tests_equal_those_from_a_numerical_fit():
    rng = np.random.default_rng(5)
    x, classes = 1.0 * (rng.random((400, 4)) < 0.4), np.array([0, 1, 2, 2])
    y = (x @ np.eye(3)[classes] / 2 + rng.gumbel(size=(400, 3))).argmax(axis=1)

    def objective(w):
        scores = (x * w[:4]) @ np.eye(3)[classes] + [0, *w[4:]]
        return wald.RIDGE * w[:4] @ w[:4] / 2 - log_softmax(scores, axis=1)[np.arange(400), y].sum()

    w = optimize.minimize(objective, np.zeros(6)).x
    hessian = optimize.approx_fprime(w, lambda v: optimize.approx_fprime(v, objective, 1e-4), 1e-4)
    z = (w / np.sqrt(np.linalg.inv(hessian).diagonal()))[:4]
    p = wald.p_values(sp.csr_array(x), classes, np.full(4, 0.1), np.eye(3, dtype=bool)[y], None)
    assert stats.t.isf(p, 399) == pytest.approx(z, abs=0.05)


def proxied(rows):
    """Column 10 sums up the ten that matter, and adds nothing to them."""
    rng = np.random.default_rng(0)
    x = rng.normal(size=(rows, 60))
    x[:, 10] = x[:, :10].sum(axis=1) / 10**0.5 + 0.4 * rng.normal(size=rows)
    return x, (0.6 * x[:, :10].sum(axis=1) + rng.logistic(size=rows) > 0).astype(int)


def test_a_summary_does_not_displace_its_parts_whatever_the_scales():
    x, y = proxied(600)
    found = fsel.L1Selector(fdr=0.1).fit(100 + x * np.geomspace(0.01, 1000, 60), y).ranking_
    assert (found < 10).sum() >= 8
    assert (found >= 10).sum() <= 2


def test_discoveries_are_given_the_kept_columns(store):
    store.features_matrix(*proxied(300))
    true = [str(n) for n in range(1, 11)]
    assert {each.name for each in store.select("matrix", fdr=0.1, keep=true).features} == set(true)
