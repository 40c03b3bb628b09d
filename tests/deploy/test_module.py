"""Exported modules against fsel's own predictions."""

import json
import subprocess
import sys
from datetime import date, datetime, timedelta
from pathlib import Path

import numpy as np
import polars as pl
import pytest

import fsel
from tests.support.exported import exported

TESTS = Path(__file__).parents[1]
ODD = ['"""', "'''", 'ends in "', "back\\", '\\"""', "a\nb", "\r", "\u2028\u202e", "{0}", "\\N{x}"]


def invented_texts(rng, count):
    topics = rng.integers(0, 4, count)
    words = [[f"{'wW'[n % 2]}é{t + n}" for n in rng.geometric(0.3, 8)] for t in topics]
    return pl.DataFrame({"text": [" ".join(each) for each in words], "topic": topics})


def invented_rows(rng, count):
    sizes, colours = rng.normal(100, 10, count).round(1), rng.choice(["red", "blue", "a=b"], count)
    days = rng.integers(0, 900, count)
    return pl.DataFrame(
        {
            "size": pl.Series(sizes).scatter([1, 5, 9], None).scatter([2], 0),
            "colour": pl.Series(colours).scatter([3, 4], None),
            "day": [date(2020, 1, 1) + timedelta(int(each)) for each in days],
            "wet": rng.random(count) < 0.5,
            "label": [f"c{n}" for n in 1 * (sizes > 100) + (colours == "red") + (days > 600)],
        }
    )


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    store, rng = fsel.Store(tmp_path_factory.mktemp("deploy") / "store"), np.random.default_rng(0)
    texts = invented_texts(rng, 120)
    labels = {
        "four": texts["topic"].cast(str),
        "two": (texts["topic"] > 1).cast(str),
        "several": [[str(t), "even"] if t % 2 == 0 else [str(t)] for t in texts["topic"]],
    }
    for name, label in labels.items():
        store.ingest_documents(pl.DataFrame({"text": texts["text"], "label": label}), name=name)
    store.ingest_table(invented_rows(rng, 150), name="rows")
    return store


def assert_same(store, model, inputs, given):
    module, expected = exported(store, model), store.predict(model, given)
    chances = expected["probabilities"].struct.unnest()
    labels = expected["labels" if "labels" in expected else "label"].to_list()
    for each in (module, fsel.load(model)):
        assert each.classes == chances.columns
        assert each.predict(inputs) == labels
        assert each.predict(inputs[0]) == labels[:1]
        np.testing.assert_allclose(each.predict_proba(inputs), chances.to_numpy(), atol=2e-6)
    return labels


@pytest.mark.parametrize(
    ("documents", "features", "training"),
    [
        ("four", {}, {"method": "chi2", "k": 30}),
        ("four", {"values": "tfidf", "chars": "1:3", "words": 1}, {"scheme": "ovo"}),
        ("four", {"values": "binary", "word_rule": "sklearn", "chars": 2}, {"model": "maxent"}),
        ("four", {"values": "counts", "keep_case": True}, {"model": "nb-multinomial"}),
        ("four", {"min_count": 3}, {"model": "rocchio"}),
        ("two", {"word_rule": "sklearn"}, {"model": "svm"}),
        ("two", {}, {"model": "nb-bernoulli"}),
        ("several", {}, {}),
        ("several", {}, {"threshold": 0.8}),
        ("several", {}, {"model": "nb-bernoulli", "threshold": 0.5}),
        ("several", {"values": "tfidf"}, {"model": "perceptron"}),
    ],
)
def test_texts(shared, tmp_path, documents, features, training):
    shared.features_text(documents=documents, **features)
    shared.train("text", model := tmp_path / "m", refit_C=10, **training)
    texts = [*invented_texts(np.random.default_rng(1), 60)["text"], "", "unseen", "WE\u03013 wé4"]
    assert len(set(map(str, assert_same(shared, model, texts, texts)))) > 1


@pytest.mark.parametrize(
    "training",
    [{}, {"scheme": "ovo"}, {"model": "nb-bernoulli"}, {"method": "chi2", "k": 2}],
)
def test_rows(shared, tmp_path, training):
    shared.train("rows", model := tmp_path / "m", refit_C=10, **training)
    new = invented_rows(np.random.default_rng(1), 60).with_columns(
        pl.col.colour.replace("blue", "Blue"), pl.col.day.cast(pl.Datetime) + timedelta(hours=7)
    )
    assert len(set(assert_same(shared, model, new.to_dicts(), new))) > 1


def test_what_a_row_may_hold(store, write, tmp_path):
    table = "Net Size;day;town;label\n" + "".join(
        f"{n},5;2020-01-{n + 1:02};{'Pécs' if n % 3 else 'Győr'};{'ab'[n > 9]}\n" for n in range(20)
    )
    store.ingest_table(write("t.csv", table), name="t", merge_spellings=True)
    store.train("t", model := tmp_path / "m", refit_C=1)
    chances = exported(store, model).predict_proba
    row = {"Net Size": 8.5, "day": datetime(2020, 1, 9), "town": "Pécs"}
    alike = {"net_size": "8,5", "day": "2020-01-09T02:00+02:00", "town": "PÉCS.", "other": 1}
    assert chances(row) == chances(alike) != chances(row | {"town": "Eger"})
    np.testing.assert_allclose(chances(alike), fsel.load(model).predict_proba(alike), atol=2e-6)
    assert chances(row | {"Net Size": float("nan")}) == chances(row | {"Net Size": "N/A"})
    for bad in ("1.200", "$8", "1_0", float("inf")):
        with pytest.raises(ValueError, match="'Net Size' is not a number"):
            chances(row | {"Net Size": bad})
    with pytest.raises(ValueError, match="'day' is not a date"):
        chances(row | {"day": "9/1/20"})
    with pytest.raises(ValueError, match="no column 'day'"):
        chances({"Net Size": 1, "town": "Pécs"})
    with pytest.raises(TypeError, match="a row as a dict"):
        chances("t.csv")


def test_users_text_stays_text_without_any_package(store, tmp_path):
    column, values = 'say """\\', [f"{n}{text}" for n, text in enumerate(ODD)]
    table = pl.DataFrame({column: values * 3, "label": [f"{v}x" for v in values] * 3})
    store.ingest_table(table, name="t")
    store.train("t", model := tmp_path / "m", refit_C=100)
    store.export(model, out=tmp_path / "odd.py")
    store.export(model, out=tmp_path / "odd.json")
    code = (
        "import json, sys; sys.path.insert(0, sys.argv[1]); import odd; "
        "print(json.dumps([odd.predict(json.load(sys.stdin)), odd.MODEL], default=dict))"
    )
    rows = json.dumps(table.head(len(ODD)).to_dicts()).encode()
    printed = subprocess.check_output(
        [sys.executable, "-I", "-S", "-W", "error", "-c", code, tmp_path], input=rows
    )
    labels, data = json.loads(printed)
    assert labels == store.predict(model, table.head(len(ODD)))["label"].to_list()
    assert len(set(labels)) == len(ODD)
    assert list(data["features"]) == [f"{column}={value}" for value in values]
    assert data == json.loads((tmp_path / "odd.json").read_text("utf-8"))
    assert (tmp_path / "odd.py").read_text("utf-8").replace("\n", "").isprintable()


@pytest.mark.parametrize(
    ("file", "inputs"),
    [
        ("format-2/text.model", ["don't", "很", "不"]),
        ("format-2/table.model", [{"day": "2009-01-01", "unit": "MPa"}]),
        ("format-1/bayes.model", [{"Outlook": "sunny", "Temp": "Hot", "Humidity": 1, "Windy": 0}]),
    ],
)
def test_models_of_earlier_formats(store, write, file, inputs):
    model = write("m", (TESTS / file).read_bytes())
    given = inputs if isinstance(inputs[0], str) else pl.DataFrame(inputs)
    assert_same(store, model, inputs, given)


def test_values_from_python_get_the_categories_of_the_training_file(store, write, tmp_path):
    file = write("zips.csv", "zip,label\n" + "1,a\n1,a\n1,a\n2,b\n,c\n" * 15)
    store.ingest_table(file, categorical="zip", name="zips")
    store.train("zips", tmp_path / "m")
    module, model = exported(store, tmp_path / "m"), fsel.load(tmp_path / "m")
    rows = [{"zip": value} for value in (1.0, 2.0, " 2", None, np.float32("nan"))]
    assert module.predict(rows) == model.predict(rows) == list("abbcc")
    frame = pl.DataFrame({"zip": [1.0, 2.0, None]})  # as pandas reads the file
    assert model.predict(frame) == list("abc")
    with pytest.raises(TypeError, match="not a data frame"):
        module.predict(frame)
