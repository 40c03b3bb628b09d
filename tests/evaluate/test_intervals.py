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
    assert np.mean(widths) < 21  # that of the rows' luck is 13.7


def test_a_steady_model_gets_no_wider_an_interval_than_its_rows_give(store):
    rng = np.random.default_rng(0)
    y = rng.integers(0, 2, 3000)
    store.features_matrix((y ^ (rng.random(3000) < 0.2))[:, None], y)
    run = store.evaluate("matrix")
    assert run.high - run.low == pytest.approx(2 * 196 * np.sqrt(0.16 / 3000), rel=0.15)
