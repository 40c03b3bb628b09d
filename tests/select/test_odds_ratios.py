import numpy as np
import pytest
from scipy.stats.contingency import odds_ratio

from fsel.select.odds_ratios import limits, log_odds_ratios

TABLES = [(48, 0, 102, 150), (1, 0, 5, 1994), (0, 5, 3, 2000), (3, 40, 2, 900), (400, 300, 350, 9)]


@pytest.mark.parametrize("miss", [0.05, 1e-6])
@pytest.mark.parametrize("table", TABLES)
def test_the_limits_are_close_to_fishers_exact_ones(table, miss):
    with np.errstate(divide="ignore"):
        exact = np.log(odds_ratio(np.reshape(table, (2, 2))).confidence_interval(1 - miss))
    found = np.ravel(limits(np.array(table, float)[:, None], miss))
    assert found == pytest.approx(exact, abs=1 if min(table[0], table[3]) == 1 else 0.2)


def test_smoothing_never_turns_the_direction():
    a, b, c, d = tables = np.array(TABLES, float).T
    assert (np.sign(log_odds_ratios(tables)) == np.sign(a * d - b * c)).all()
