import numpy as np
import polars as pl
import pytest

from fsel.models import file
from tests.support.documents import json_lines, reviews


def test_regularisation(pos, tmp_path):
    def weights(regularisation):
        pos.train("pos", tmp_path / "m", classes="noun,verb", regularisation=regularisation)
        return file.load(tmp_path / "m").classifier.weights

    l2, none, averaging, both = map(weights, ("l2", "none", "averaging", "both"))
    assert np.abs(none).sum() > 2 * np.abs(l2).sum()
    for plain, averaged in ((l2, both), (none, averaging)):
        assert 0 < np.abs(plain - averaged).sum() < 0.25 * np.abs(plain).sum()


def test_train_and_predict(pos, world, cli, write, tmp_path):
    model = tmp_path / "pos.model"
    cli("train", "pos", "--method", "bd", "--k", 12, "--out", model)
    saved, dataset = file.load(model), pos.dataset("pos")
    assert saved.names == sorted(
        f["name"] for f in pos.select("pos", method="bd", k=12)["features"]
    )
    names = dataset.instances["name"].to_list()
    found = cli.json("predict", model, write("words.txt", "\r\n".join([*names, "unheard"])))
    chances = np.exp(saved.classifier.log_proba(dataset.aligned(pl.Series(saved.names))))
    assert [list(row["probabilities"].values()) for row in found[:-1]] == pytest.approx(chances)
    assert np.mean([row["label"] == world.labels[row["name"]] for row in found[:-1]]) > 0.9
    assert found[-1]["label"] is None
    assert cli("predict", model, "w1").startswith("w1\tnoun\t0.")
    assert "no such file" in cli.error("predict", model, "missing.txt")
    assert "not an fsel model" in cli.error("predict", world.word_list, "w1")


def test_train_records_weights_under_their_own_names(store, write, tmp_path):
    store.ingest_documents(write("d.jsonl", json_lines(reviews())))
    store.features_text(values="tfidf")
    run = store.train("text", tmp_path / "m", method="chi2", k=3)
    assert run.selections["name"].n_unique() == 3
    assert set(run.weights["name"].drop_nulls()) == set(run.selections["name"])
