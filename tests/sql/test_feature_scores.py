import numpy as np
import polars as pl
import pytest
from scipy import stats

from tests.support.stores import rows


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
    scores = rows(pos, "select -chi2, name, label from feature_scores")
    expected = [(name, label) for _, name, label in sorted(scores)[:30]]
    assert len(expected) == 30
    assert rows(pos, query) == rows(pos, query) == expected


@pytest.mark.parametrize(
    ("labels", "tests"),
    [
        (["rare"] * 2 + ["x"] * 38, 1),
        (["rare"] * 2 + ["x", "y"] * 19, 3),
        ([["rare", "x"]] * 2 + [["x"]] * 38, 2),
    ],
)
def test_p_values_alone_and_corrected(store, labels, tests):
    texts = ["once"] + [f"word{i}" for i in range(39)]
    column = "labels" if isinstance(labels[0], list) else "label"
    store.ingest_documents(pl.DataFrame({"text": texts, column: labels}))
    store.features_text(name="words", min_count=1)
    query = """select 10 ** log10_p, 10 ** log10_p_corrected from feature_scores
        where name = 'once' and label = 'rare'"""
    assert rows(store, query) == [pytest.approx((2 / 40, tests * 2 / 40))]
    explained = store.explain_feature("once")["by_label"][0]
    assert 10 ** explained["log10_p_corrected"] == pytest.approx(tests * 2 / 40)


@pytest.mark.parametrize(
    ("splits", "counted"), [("train dev", 4), ("train dev test", 8), ("train test", 4), ("dev", 4)]
)
def test_the_views_count_the_rows_that_select_does(store, splits, counted):
    rows = [(split, text, text) for split in splits.split() for text in ("a", "b", "a", "b")]
    store.ingest_documents(pl.DataFrame(rows, ["split", "text", "label"], orient="row"))
    store.features_text()
    assert store.sql("select distinct a + b + c + d from feature_scores").item() == counted
    assert store.sql("select sum(count) from keyness").item() == counted
    assert store.select("text", method="chi2", k=1).features[0].rows == counted // 2
