import numpy as np
import polars as pl
import pytest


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
