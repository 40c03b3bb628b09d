import io
import sys
import warnings
from pathlib import Path

import pytest

from fsel import FselError
from tests.support.documents import REVIEWS


def piped(monkeypatch, text):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(text.encode())))


def test_frames_and_series_serve_as_input(store, texts):
    for given in (REVIEWS, REVIEWS.to_arrow(), REVIEWS["text"], REVIEWS["text"].to_numpy()):
        assert store.predict(texts, given)["label"].equals(REVIEWS["label"])
    with pytest.raises(FselError, match="a path or a text"):
        store.predict(texts, [1, 2])
    with pytest.raises(FselError, match="not a Dataset"):
        store.evaluate(store.dataset("text"))


def labels(cli, *arguments):
    return [row["label"] for row in cli.json("predict", *arguments)]


def test_in_the_shell_a_word_among_texts_is_no_folder(cli, texts, write, monkeypatch):
    monkeypatch.chdir(write("fine/1.txt", "dull").parents[1])
    assert labels(cli, texts, "fine", "dull film") == ["good", "bad"]
    assert labels(cli, texts, "fine") == ["bad"]
    assert cli.json("explain", "prediction", texts, "fine/1.txt")["label"] == "bad"


def test_in_python_a_string_is_a_text_and_a_path_a_file(store, texts, write, monkeypatch):
    monkeypatch.chdir(write("fine", "dull").parent)
    with pytest.warns(UserWarning, match=r"give pathlib.Path\('fine'\)"):
        assert store.predict(texts, "fine")["label"].to_list() == ["good"]
    with pytest.warns(UserWarning, match="taken as a text"):
        assert store.explain_prediction(texts, "fine").label == "good"
    with pytest.warns(UserWarning, match="taken as a text"):
        assert store.predict(texts, "-")["name"].to_list() == ["-"]
    with warnings.catch_warnings(action="error", category=UserWarning):
        assert store.explain_prediction(texts, Path("fine")).label == "bad"
        odd = ["/r/worldnews", "-", "missing.csv", "https://example.com/a.txt", "fine", "a\0b"]
        assert store.predict(texts, odd)["name"].to_list() == odd
        assert store.predict(texts, [Path("fine"), "so fine"])["label"].to_list() == ["bad", "good"]


def test_a_model_of_rows_refuses_a_string(store, cli, write, tmp_path):
    store.ingest_table(file := write("t.csv", "size,label\n1,a\n2,a\n8,b\n9,b\n"), name="t")
    store.train("t", model := tmp_path / "m", refit_C=10)
    for call in (store.predict, store.explain_prediction):
        with pytest.raises(FselError, match=r"Give a file as a pathlib\.Path"):
            call(model, str(file))
    assert labels(cli, model, file) == store.predict(model, file)["label"].to_list() == [*"aabb"]
    assert store.score(str(file), model=model).accuracy == 100


def test_a_piped_table_is_a_table(store, cli, texts, monkeypatch):
    piped(monkeypatch, 'id,Text\n1,"fine,\nfine"\n2,dull\n')
    found = store.predict(texts, Path("-"))
    assert found.select("name", "label").rows() == [("1", "good"), ("2", "bad")]
    piped(monkeypatch, "fine text\ndull\n")
    assert labels(cli, texts) == ["good", "bad"]


def test_a_small_model_labels_every_word_of_its_dataset(pos, world, tmp_path):
    pos.train("pos", model := tmp_path / "m", method="chi2", k=1)
    words = pos.dataset("pos").instances["name"]
    assert pos.predict(model, words)["label"].null_count() == 0
    assert pos.score(world.word_list, model=model)["tokens"] == len(world.labels)
