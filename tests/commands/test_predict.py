import io
import sys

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


def test_a_word_among_texts_is_no_folder(store, texts, write, monkeypatch):
    monkeypatch.chdir(write("fine/1.txt", "dull").parents[1])
    assert store.predict(texts, ["fine", "dull film"])["label"].to_list() == ["good", "bad"]
    assert store.predict(texts, "fine")["label"].to_list() == ["bad"]


def test_a_piped_table_is_a_table(store, texts, monkeypatch):
    piped(monkeypatch, 'id,Text\n1,"fine,\nfine"\n2,dull\n')
    assert store.predict(texts, "-").select("name", "label").rows() == [("1", "good"), ("2", "bad")]
    piped(monkeypatch, "fine text\ndull\n")
    assert store.predict(texts, "-")["label"].to_list() == ["good", "bad"]


def test_a_small_model_labels_every_word_of_its_dataset(pos, world, tmp_path):
    pos.train("pos", model := tmp_path / "m", method="chi2", k=1)
    words = pos.dataset("pos").instances["name"]
    assert pos.predict(model, words)["label"].null_count() == 0
    assert pos.score(world.word_list, model=model)["tokens"] == len(world.labels)
