import numpy as np
import polars as pl
import pytest
from scipy import stats
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.preprocessing import normalize

import fsel
from fsel.models.file import load
from tests.support.stores import rows


def test_numeric_columns_are_judged_whatever_their_scale(store, write, tmp_path):
    rng = np.random.default_rng(0)
    y = rng.integers(0, 2, 200)
    table = {
        "small": 1e-4 * (5 + y + rng.normal(0, 0.2, 200)),
        "large": 1e6 * rng.random(200),
        "class": y,
    }
    pl.DataFrame(table).write_csv(tmp_path / "t.csv")
    store.ingest_table(tmp_path / "t.csv")
    for method in ("chi2", "gain", "bd", "l1"):
        assert store.select("table", method=method, k=1)["features"][0]["name"] == "small"
    store.train("table", tmp_path / "m", method="bd", k=1)
    assert store.predict(tmp_path / "m", write("new.csv", "SMALL\n0.0004\n0.0007\n"))[
        "label"
    ].to_list() == ["0", "1"]


@pytest.mark.parametrize("offset", [0, 2000, -1.7e9])
def test_every_model_copes_with_numbers_far_from_zero(store, tmp_path, offset):
    z = np.random.default_rng(0).normal(size=200)
    pl.DataFrame({"v": offset + 5 * z, "class": z > 0}).write_csv(tmp_path / "t.csv")
    store.ingest_table(tmp_path / "t.csv")
    run = store.compare("table", "logistic,nb-bernoulli,svm,svm-rbf,knn,rocchio,tree", folds=3)
    assert run.points["accuracy"].min() > 90


def awkward_measurements():
    rng = np.random.default_rng(0)
    y = rng.integers(0, 2, 300)
    columns = [
        rng.normal(5e4, 1e4, 300),
        -rng.random(300),
        rng.integers(0, 5, 300),
        rng.poisson(0.9, 300),
        rng.normal(size=300) * (rng.random(300) < 0.2),
        np.where(rng.random(300) < 0.7, 3, 2),
        np.full(300, 7),
        1e-3 * (9 + y + rng.normal(0, 0.3, 300)),
    ]
    return np.column_stack(columns), y


def test_every_interface_finds_the_measurement_that_matters(store):
    x, y = awkward_measurements()
    assert fsel.Chi2Selector(k=1).fit(x, y).ranking_.tolist() == [7]
    store.features_matrix(x, y)
    for method in (None, "chi2", "g2", "gain", "bd"):
        assert store.select("matrix", method=method, k=1).features[0].name == "8"
    found = {each.name: each.score for each in store.select("matrix", method="chi2", k=8).features}
    in_sql = dict(rows(store, "select name, max(chi2) from feature_scores group by name"))
    assert in_sql == pytest.approx(found)
    assert "beyond its median in 150 of 300" in store.explain_feature("8").summary
    beyond = stats.contingency.crosstab(x[:, 7] > np.median(x[:, 7]), y).count
    assert found["8"] == pytest.approx(stats.chi2_contingency(beyond, correction=False).statistic)


def test_weighted_words_equal_the_formula(store, tmp_path):
    rng = np.random.default_rng(0)
    y = rng.permutation(np.repeat([0, 1, 2], [40, 15, 5]))
    counts = rng.poisson(0.5 + (np.arange(9) % 3 == y[:, None])) + np.eye(9, dtype=int)[0]
    texts = [" ".join(f"w{j}" for j in np.repeat(np.arange(9), row)) for row in counts]
    store.ingest_documents(pl.DataFrame({"text": texts, "label": [f"c{c}" for c in y]}))
    store.features_text(words=1)
    store.train("text", tmp_path / "m")
    overall, by_class = np.bincount(y) / 60, np.eye(3)[y].T @ (counts > 0)
    relevance = (stats.entropy(by_class + 2 * overall[:, None], overall[:, None]) + 1 / 60) ** 0.25
    expected = normalize(
        TfidfTransformer(sublinear_tf=True).fit_transform(counts).toarray() * relevance
    )
    cells = load(tmp_path / "m").classifier.cells(store.dataset("text").x)
    assert cells.toarray() == pytest.approx(expected)
