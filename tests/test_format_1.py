"""A store and models of each released format, made from invented data, must open whole."""

import shutil
from pathlib import Path

import pytest

import fsel
from tests.support.stores import rows
from tests.support.tables import DAYS, weather

FORMAT_1 = Path(__file__).parent / "format-1"


@pytest.fixture
def old(tmp_path):
    shutil.unpack_archive(FORMAT_1 / "store.zip", tmp_path / "old")
    return fsel.Store(tmp_path / "old")


def test_a_store_of_format_1(old):
    sizes = {"unigrams": 132, "lexicon": 120, "documents": 6, "runs": 1, "predictions": 120}
    assert {view: rows(old, f"select count(*) from {view}")[0][0] for view in sizes} == sizes
    assert rows(old, "select count(*) from ratios") == [(old.dataset("pos").x.nnz,)]
    assert not any(each["damaged"] for each in old.status(verify=True)["datasets"])
    assert old.evaluate("pos", folds=2)["accuracy"] > 90
    assert old.features_chunk()["instances"] == rows(old, "select count(*) from tokens")[0][0] > 0


def test_models_of_format_1(old, write):
    def labels(name, inputs):
        return old.predict(FORMAT_1 / f"{name}.model", inputs)["label"].to_list()

    assert labels("pos", ["w1", "w2"]) == ["noun", "verb"]
    assert labels("chunk", write("c", "big JJ\ncat NN\nsees VB\n")) == ["B-NP", "I-NP", "O"]
    assert labels("neighbours", ["dull film"]) == ["b"]
    days = write("w.csv", weather(DAYS.split()))
    for name in ("tree", "bayes", "kernel"):
        assert labels(name, days)[:3] == ["No", "No", "Yes"]
