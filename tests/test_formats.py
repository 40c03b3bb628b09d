"""A store and models of each released format, made from invented data, must open whole."""

import json
import shutil
from pathlib import Path

import pytest

import fsel
from tests.support.stores import rows
from tests.support.tables import DAYS, weather

FORMAT_1, FORMAT_2 = (Path(__file__).parent / f"format-{number}" for number in (1, 2))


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


def test_a_store_of_format_1_changes_its_number_only_when_written(old):
    def number():
        return json.loads((old.path / "manifest.json").read_text())["fsel_format"]

    runs = rows(old, "from runs")
    assert number() == 1
    old.select("pos", k=3)
    assert number() == 2
    assert rows(old, "from runs where run = 1") == runs


def test_a_store_of_format_2(tmp_path):
    shutil.unpack_archive(FORMAT_2 / "store.zip", tmp_path / "store")
    store = fsel.Store(tmp_path / "store")
    assert not any(each["damaged"] for each in store.status(verify=True)["datasets"])
    assert rows(store, "select count(*) from documents where author = 'ann'") == [(3,)]
    assert rows(store, "select count(*) from tokens where gazetteer = 'name'") == [(6,)]
    assert rows(store, "select count(*) from predictions") == [(120,)]
    assert store.evaluate("pos", folds=2)["accuracy"] > 90


def test_models_of_format_2(store, write):
    def labels(name, inputs):
        return store.predict(FORMAT_2 / f"{name}.model", inputs)["label"].to_list()

    assert labels("text", ["don't", "很", "不"]) == ["bad", "good", "bad"]
    days = write("t.csv", "day,unit\n2009-01-01,MPa\n2025-01-01,MPa\n")
    assert labels("table", days) == ["early", "late"]
    tokens = write("c.txt", "form\tgazetteer\nZed\tname\nsees\tno\n")
    assert labels("chunk", tokens)[-2:] == ["B-person", "O"]
    shutil.unpack_archive(FORMAT_2 / "store.zip", store.path)
    assert labels("pos", ["w1", "w2"]) == ["noun", "verb"]
