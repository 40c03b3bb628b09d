import math

import numpy as np
import pytest
from scipy import special, stats

from fsel import sql
from tests.support.stores import rows


def test_entropies(store):
    query = "select list_transform([[1, 1, 1, 1], [0.5, 0.25, 0.125, 0.125], [1, 5], [5, 9]], lambda p: entropy_of(p))"
    assert rows(store, query)[0][0] == pytest.approx([2, 1.75, 0.650022, 0.940286], abs=1e-6)


@pytest.fixture(scope="module")
def value():
    connection = sql.connect()
    return lambda expression: connection.execute(f"select {expression}").fetchone()[0]


def test_statistics_equal_scipys(value):
    rng = np.random.default_rng(0)
    for table in rng.integers(1, 10 ** rng.integers(1, 9, (60, 1)), (60, 4)).tolist():
        square, arguments = np.reshape(table, (2, 2)), tuple(table)
        pearson = stats.chi2_contingency(square, correction=False).statistic
        ratio = stats.chi2_contingency(square, correction=False, lambda_="log-likelihood").statistic
        assert value(f"chi2{arguments}") == pytest.approx(pearson, rel=1e-9, abs=1e-9)
        assert value(f"g2{arguments}") == pytest.approx(ratio, rel=1e-7, abs=1e-6)


def test_absent_cells_count(value):
    assert value("chi2(5, 2, 0, 3)") == pytest.approx(4.2857, abs=1e-4)
    assert value("chi2(2, 0, 3, 5)") == pytest.approx(2.5)


def test_a_constant_column_and_a_hundred_million_rows(value):
    assert value("[chi2(5, 5, 0, 0), g2(5, 5, 0, 0), gain(0, 0, 5, 5)]") == [0, 0, 0]
    assert value("chi2(50000000, 0, 0, 50000000)") == pytest.approx(1e8)


def test_mirrored_tables_tie_exactly(value):
    for name in ("chi2", "g2"):
        tables = ("17, 3, 40, 91", "40, 91, 17, 3", "3, 17, 91, 40")
        assert len({value(f"{name}({table})") for table in tables}) == 1


def test_log10_p(value):
    for x in [0, 1e-9, 0.5, 3.84, 8.999, 9, 9.001, 25, 2000, 3000, 1e8]:
        expected = (special.log_ndtr(-math.sqrt(x)) + math.log(2)) / math.log(10)
        assert value(f"log10_p({x})") == pytest.approx(expected, abs=1e-6)
    assert [round(value(f"log10_p({x})"), 2) for x in (2000, 3000)] == [-436.04, -653.28]


def test_large_counts_do_not_overflow(value):
    assert value("expected_count(23135851162, 13151942776, 1)") == pytest.approx(
        3.0428e20, rel=1e-4
    )
    assert value("ratio_band(2766332391, 23135851162, 13151942776, 1024908267229)") == "typical"


def test_the_limits_are_neutral(value):
    rng = np.random.default_rng(0)
    for a, b, c, d in rng.integers(10**4, 10**5, (40, 4)).tolist():
        n1, n2, n = a * b, c * d, b * c
        bands = [value(f"ratio_band({5 * a * d + step}, {n1}, {n2}, {n})") for step in (0, 1)]
        bands += [value(f"ratio_band({a * d - step}, {5 * n1}, {n2}, {n})") for step in (0, 1)]
        assert bands == ["neutral", "typical", "neutral", "unlikely"]
