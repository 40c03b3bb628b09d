"""A saved model on new input: every way to give it, and `score --model`."""

import io
import sys

import numpy as np
import polars as pl
import pytest

import fsel
from fsel import FselError

TEXTS = {"good": ["a fine film", "fine acting", "so fine"], "bad": ["a dull film", "dull acting"]}
REVIEWS = pl.DataFrame(
    [(f"{text} no{n}", label) for n in range(6) for label in TEXTS for text in TEXTS[label]],
    ["text", "label"],
    orient="row",
)
TREE = "( (S (NP (DT The) (NN {})) (VP (VBD saw) (NP (DT a) (NN cat))) (. .)) )\n"


@pytest.fixture
def texts(store, tmp_path):
    store.ingest_documents(REVIEWS)
    store.features_text()
    store.train("text", model := tmp_path / "text.model")
    return model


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


def test_a_model_scores_as_evaluate_does(store, write, tmp_path):
    rng = np.random.default_rng(0)
    for split in ("train", "test"):
        y = rng.integers(0, 2, 200) * rng.integers(0, 2, 200)
        table = pl.DataFrame({"size": rng.normal(y), "label": np.array(["no", "yes"])[y]})
        store.ingest_table(file := write(f"{split}.csv", table.write_csv()), split=split)
    store.train("table", model := tmp_path / "m")
    expected, found = store.evaluate("table"), store.score(file, model=model)
    assert 50 < found["accuracy"] < 100
    assert all(found[key] == expected[key] for key in ("accuracy", "precision", "recall", "f1"))


def test_predictions_alone_cannot_be_scored(cli, texts, write):
    file = write("new.csv", "text,label\nfine,good\ndull,good\n")
    assert cli.json("score", file, "--model", texts)["accuracy"] == 50
    assert "--model" in cli.error("score", write("out.tsv", cli("predict", texts, file)))


def test_a_small_model_labels_every_word_of_its_dataset(pos, world, tmp_path):
    pos.train("pos", model := tmp_path / "m", method="chi2", k=1)
    words = pos.dataset("pos").instances["name"]
    assert pos.predict(model, words)["label"].null_count() == 0
    assert pos.score(world.word_list, model=model)["tokens"] == len(world.labels)


@pytest.fixture
def trees(store, write):
    store.ingest_ptb(file := write("a.mrg", "".join(map(TREE.format, ["dog", "boy", "man"] * 4))))
    return file


def test_a_tagger_reads_running_text_and_trees(store, trees, write, tmp_path):
    store.features_tag()
    store.train("tag", model := tmp_path / "m")
    text = "The dog saw a cat. The boy saw a cat."
    for given in (text, write("raw.txt", text + "\n")):
        tags = store.predict(model, given)["label"].drop_nulls().to_list()
        assert tags == ["DT", "NN", "VBD", "DT", "NN", "."] * 2
    assert store.score(trees, model=model)["accuracy"] == 100
    with pytest.raises(FselError, match="no such file"):
        store.predict(model, "data/test")


@pytest.mark.parametrize(
    ("text", "forms"),
    [
        ("The DT\ndog NN\n", "The dog"),
        ("The the x DT\ndog dog y NN\n", "The dog"),
        ("( ( O\ndog NN O\n", "( dog"),
        ("[ The/DT dog/NN ]\n", "The dog"),
        ("I saw a cat.\nI saw # 5.\nI saw a dog.\n", "I saw a cat . I saw # 5 . I saw a dog ."),
    ],
)
def test_a_taggers_input_is_told_by_its_content(store, trees, write, tmp_path, text, forms):
    store.features_tag()
    store.train("tag", model := tmp_path / "m")
    assert (
        store.predict(model, write("a.pos", text))["name"].drop_nulls().to_list() == forms.split()
    )


def test_a_chunker_reads_the_trees_that_it_was_trained_on(cli, store, trees, write, tmp_path):
    store.features_chunk()
    store.train("chunk", model := tmp_path / "m")
    found = fsel.score(write("out", cli("predict", model, trees)))
    assert (found["phrases"], found["f1"]) == (24, 100)
    assert store.score(trees, model=model) == found
    assert "each token's tag" in cli.error("predict", model, "The dog saw a cat.")


def test_a_category_is_matched_however_it_is_spelt(store, write, tmp_path):
    rows = "Acme Inc.,1,a\n" * 10 + "Acme Inc,1,a\n" * 5 + "Other,2,b\n" * 30
    store.ingest_table(write("t.csv", "firm,code,label\n" + rows), categorical="code")
    store.train("table", model := tmp_path / "m")
    new = write("new.csv", "firm,code\nacme inc,1.0\n")
    chances = [store.predict(model, file)["probability"][0] for file in (new, tmp_path / "t.csv")]
    assert chances[0] == chances[1]


def test_a_model_reads_the_export_of_its_dataset(store, write, tmp_path):
    store.ingest_svmlight(write("zero.svm", "1 0:1\n2 1:1\n" * 5))
    store.train("svmlight", model := tmp_path / "m")
    store.export("svmlight", out=tmp_path / "one.svm")
    assert store.score(tmp_path / "one.svm", model=model)["accuracy"] == 100
    store.ingest_svmlight(tmp_path / "one.svm", name="again")
    store.train("again", model)
    assert store.score(tmp_path / "one.svm", model=model)["accuracy"] == 100


def test_cells_need_values_if_the_model_had_them(store, write, tmp_path):
    query = "select n as instance, n % 2 as label, 'x' as feature, n % 2 + 1 as value from range(9) t(n)"
    store.features_sql(query)
    store.train("sql", model := tmp_path / "m")
    with pytest.raises(FselError, match="'value'"):
        store.predict(model, write("new.csv", "instance,feature\na,x\n"))
