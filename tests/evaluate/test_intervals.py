import numpy as np
import pytest
from scipy import stats

from tests.support.matrices import store_noise


@pytest.mark.parametrize("wrong", [0, 3, 60])
def test_on_a_test_split_it_is_wilsons(store, wrong):
    y = np.arange(300) % 2
    x = y ^ (np.arange(300) >= 300 - wrong)
    store.features_matrix(x[:, None], y, splits=["train"] * 100 + ["test"] * 200)
    run = store.evaluate("matrix")
    expected = stats.binomtest(200 - wrong, 200).proportion_ci(method="wilson")
    assert (run.low, run.high) == pytest.approx(100 * np.array(expected), abs=0.4)


@pytest.mark.slow
@pytest.mark.parametrize("folds", [2, 10])
def test_on_noise_it_covers_chance(store, folds):
    """The rows' luck alone covers it about 49 times of 60."""
    covered, widths = 0, []
    for seed in range(60):
        store_noise(store, 200, 100, seed)
        run = store.evaluate("noise", folds=folds)
        covered += run.low <= 50 <= run.high
        widths.append(run.high - run.low)
    assert covered >= 54
    assert np.mean(widths) < (25 if folds == 2 else 21)  # that of the rows' luck is 13.7


def test_a_steady_model_gets_no_wider_an_interval_than_its_rows_give(store):
    rng = np.random.default_rng(0)
    y = rng.integers(0, 2, 3000)
    store.features_matrix((y ^ (rng.random(3000) < 0.2))[:, None], y)
    run = store.evaluate("matrix")
    assert run.high - run.low == pytest.approx(2 * 196 * np.sqrt(0.16 / 3000), rel=0.15)


def test_the_order_of_the_rows_does_not_widen_it(store):
    rng, y = np.random.default_rng(0), np.arange(10_000) % 2
    store.features_matrix((rng.random(10_000) < np.where(y, 0.6, 0.02))[:, None], y)
    run = store.evaluate("matrix", refit_C=1)
    assert run.high - run.low < 2


def test_one_held_out_group_gives_wider_bounds_than_its_rows_would(store):
    rng = np.random.default_rng(0)
    x, splits = rng.random((900, 20)) < 0.3, ["train"] * 400 + ["test"] * 500
    y, reaches = x @ rng.normal(size=20) + rng.logistic(size=900) > 0, []
    for groups in (None, np.minimum(np.arange(900) // 10, 40)):
        store.features_matrix(x, y, splits=splits, groups=groups)
        [point] = store.sweep("matrix", methods="bd", k=5).curve
        reaches.append(point.loss_bound - point.loss)
    assert reaches[1] > 2 * reaches[0]


def test_a_class_that_is_never_found_leaves_room_for_wilsons_recall(store):
    y = np.arange(1200) % 10 == 0
    store.features_matrix(np.ones((1200, 1)), y, splits=["train"] * 600 + ["test"] * 600)
    recall = stats.binomtest(0, 60).proportion_ci(method="wilson").high
    balanced, f1 = (store.evaluate("matrix", metric=m) for m in ("balanced-accuracy", "f1"))
    assert balanced.high == pytest.approx(50 + 50 * recall, abs=0.1)
    assert f1.high == pytest.approx(200 * recall / (1 + recall), abs=0.2)


def test_it_covers_a_model_whose_C_is_better_than_the_folds(store):
    rng = np.random.default_rng([143, 500])
    y, shares = rng.random(6500) < 0.12, np.tile(0.5 / np.arange(2, 502) ** 0.7, (2, 1))
    shares[1, rng.choice(200, 25, replace=False)] *= 3.5
    x = rng.random((6500, 500)) < shares[y * 1]
    store.features_matrix(x[:500], y[:500], name="own")
    store.features_matrix(x, y, name="fresh", splits=["train"] * 500 + ["test"] * 6000)
    run, fresh = (store.evaluate(name, metric="balanced-accuracy") for name in ("own", "fresh"))
    assert fresh.refit_C != run.refit_C
    assert run.balanced_accuracy + 8 < fresh.balanced_accuracy < run.high


@pytest.mark.slow
def test_on_noise_the_interval_of_auc_covers_chance(store):
    covered = 0
    for seed in range(60):
        store_noise(store, 200, 100, seed)
        run = store.evaluate("noise", metric="auc", refit_C=0.1)
        covered += run.low <= 50 <= run.high
    assert covered >= 55
