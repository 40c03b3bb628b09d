"""`fsel.load`. `deploy/test_module.py` compares its answers with those of `Store.predict`."""

import io
import os
import pickle
import sys
from pathlib import Path

import numpy as np
import polars as pl
import pytest
import scipy.sparse as sp

import fsel
from fsel import FselError
from tests.support.documents import REVIEWS

FORMAT_1 = Path(__file__).parent / "format-1"


@pytest.mark.filterwarnings("error::UserWarning")
@pytest.mark.parametrize("copies", [1, 3000])  # in plain Python, and as a matrix
def test_a_string_is_never_a_file(texts, write, monkeypatch, copies):
    monkeypatch.chdir(write("here/fine", "dull").parent)
    monkeypatch.setattr(sys, "stdin", stdin := io.TextIOWrapper(io.BytesIO(b"dull")))
    model = fsel.load(texts)
    found = model.predict(["fine", "./fine", "/r/dull", "-"] * copies)
    assert found == ["good", "good", "bad", *model.predict("")] * copies
    assert stdin.read() == "dull"
    assert model.predict(Path("fine")) == ["bad"]
    assert os.listdir() == ["fine"]  # noqa: PTH208  (no store has been made)


def test_kinds_of_input(texts):
    model, column = fsel.load(texts), REVIEWS["text"]
    assert repr(model).startswith("<fsel text model: logistic, 2 classes")
    for given in (REVIEWS, REVIEWS.to_dicts(), column, column.to_numpy(), iter(column)):
        assert model.predict(given) == REVIEWS["label"].to_list()
    assert pickle.loads(pickle.dumps(model)).predict("dull") == ["bad"]
    assert model.predict([]) == []
    assert model.predict_proba([]).shape == (0, 2)
    for bad, message in (
        ([None], "a path or a text"),
        (7, "a path or a text"),
        ("\udcff", "UTF-8"),
    ):
        with pytest.raises(FselError, match=message):
            model.predict(bad)


def test_a_letter_that_only_polars_knows(store, tmp_path):
    capital = "\ua7cb"  # of ɤ, since Unicode 16
    texts = pl.DataFrame({"text": [capital, "a", "b"] * 4, "label": [*"xyy"] * 4})
    store.ingest_documents(texts)
    store.features_text()
    store.train("text", model := tmp_path / "m", refit_C=100)
    assert fsel.load(model).predict(capital) == ["x"]


def test_only_word_classes_need_the_store(pos, world, tmp_path):
    pos.train("pos", path := tmp_path / "m", refit_C=1)
    with pytest.raises(FselError, match=r"fsel\.load\(path, store="):
        fsel.load(path).predict("w1")
    for store in (pos, pos.path):
        assert fsel.load(path, store).predict(["w1", "zzz"]) == [world.labels["w1"], None]
    known, unknown = fsel.load(path, pos).predict_proba(["w1", "zzz"])
    assert known.sum() == pytest.approx(1)
    assert np.isnan(unknown).all()


def test_models_that_are_not_linear_texts(store, write, tmp_path):
    assert fsel.load(FORMAT_1 / "neighbours.model").predict("dull film") == ["b"]
    chunker, tokens = fsel.load(FORMAT_1 / "chunk.model"), write("c", "big JJ\ncat NN\n\nsees VB\n")
    assert chunker.predict(tokens) == ["B-NP", "I-NP", "O"]
    assert chunker.predict_frame(tokens)["name"].to_list() == ["big", "cat", "sees"]
    assert chunker.classes == ["B-NP", "I-NP", "O"]
    with pytest.raises(FselError, match="only a crf"):
        chunker.predict_proba(tokens)
    store.features_matrix(np.eye(2)[[0, 1] * 5], [*"ab"] * 5, name="x")
    store.train("x", path := tmp_path / "m", refit_C=1)
    for x in (np.eye(2), sp.csr_array(np.eye(2)), sp.csr_matrix(np.eye(2))):
        assert fsel.load(path).predict(x) == ["a", "b"]


def test_rows_need_the_same_columns():
    with pytest.raises(FselError, match="rows 1 and 2 has the column 'Temp'"):
        fsel.load(FORMAT_1 / "tree.model").predict([{"Temp": 1}, {}])


def test_a_crf_gives_each_token_its_sentence_and_probabilities(store, write, tmp_path):
    store.ingest_conll(write("a.txt", "see O\nAnn B-PER\nLee I-PER\n\nrun O\n\n" * 10))
    store.features_chunk()
    store.train("chunk", path := tmp_path / "m", model="crf", epochs=5)
    model, sentences = fsel.load(path), ["see Ann Lee", "run"]
    assert model.predict_frame(sentences)["sentence"].to_list() == [0, 0, 0, 1]
    likeliest = [model.classes[place] for place in model.predict_proba(sentences).argmax(axis=1)]
    assert model.predict(sentences) == likeliest == ["O", "B-PER", "I-PER", "O"]
    assert model.predict_frame([])["label"].to_list() == model.predict([]) == []
