import math

import numpy as np
import pytest
from conftest import rows
from scipy import special, stats

from fsel import sql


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


def test_feature_scores_equal_scipys(pos):
    dataset = pos.dataset("pos")
    x, labels = dataset.x.toarray() > 0, dataset.instances["label"].to_numpy()
    scores = rows(pos, "select feature, label, a, b, c, d, chi2 from feature_scores")
    assert len(scores) == 72 * 3
    for feature, label, *counts, chi2 in scores:
        has, is_label = x[:, feature], labels == label
        table = [[(f & c).sum() for c in (is_label, ~is_label)] for f in (has, ~has)]
        assert counts == np.ravel(table).tolist()
        varies = 0 < has.sum() < len(has)
        expected = stats.chi2_contingency(table, correction=False).statistic if varies else 0
        assert chi2 == pytest.approx(expected)


def test_the_same_top_k_twice(pos):
    query = "select name, label from feature_scores order by chi2 desc, name, label limit 30"
    assert rows(pos, query) == rows(pos, query)


def test_collocates_equal_nltks(pos, world):
    from nltk.metrics import BigramAssocMeasures as measures

    def marginals(word):
        return (
            world.bigrams["the", word],
            (world.unigrams["the"], world.unigrams[word]),
            world.total,
        )

    attracted = [b for a, b in world.bigrams if a == "the" and measures.pmi(*marginals(b)) > 0]
    attracted.sort(key=lambda word: (-measures.likelihood_ratio(*marginals(word)), word))
    found = rows(pos, "select word, pmi, log_likelihood from right_collocates('the', top := 5)")
    assert [word for word, *_ in found] == attracted[:5]
    for word, pmi, likelihood in found:
        assert pmi == pytest.approx(measures.pmi(*marginals(word)))
        assert likelihood == pytest.approx(measures.likelihood_ratio(*marginals(word)))


def test_every_view_and_column_has_a_comment(pos):
    for catalogue in ("duckdb_views()", "duckdb_columns()"):
        assert rows(pos, f"select * from {catalogue} where not internal and comment is null") == []


def test_sql_prints_rows_or_a_plain_error(cli):
    query = "select 1 as a, 2 as a, 1.5 as b, 'inf'::double as c, date '2020-01-02' as d"
    assert cli.json("sql", query) == [{"a": 1, "a_1": 2, "b": 1.5, "c": None, "d": "2020-01-02"}]
    assert "nowhere" in cli.error("sql", "from nowhere")
