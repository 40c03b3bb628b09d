"""What keeps a default from losing data, or from letting held-out rows leak."""

import numpy as np
import polars as pl
import pytest
import scipy.sparse as sp
from conftest import rows

import fsel
from fsel import FselError

TABLE = "leak,size,label\n" + "".join(f"{c},{n * 7 % 5},{c}\n" for n, c in enumerate("ab" * 10))


def test_an_output_never_replaces_data(store, write):
    store.ingest_table(source := write("mine.csv", TABLE))
    (locked := write("locked.model", "mine")).chmod(0o400)
    for target in (source, locked, store.path / "manifest.json", store.path / "parts" / "m"):
        with pytest.raises(FselError, match="another name"):
            store.train("table", target)
        with pytest.raises(FselError, match="another name"):
            store.export("table", out=target, format="npz")
    store.features_matrix(np.eye(2), list("ab"))
    with pytest.raises(FselError, match="'table' was ingested from"):
        store.export("matrix", out=source, format="svmlight")
    assert (source.read_text(), locked.read_text()) == (TABLE, "mine")
    (private := write("private.model", "old")).chmod(0o600)
    store.train("table", private)
    assert private.stat().st_mode & 0o777 == 0o600


def test_an_export_leaves_no_list_of_an_earlier_one(store, tmp_path):
    store.features_matrix(np.eye(4), list("abab"), groups=list("xxyy"), feature_names=list("pqrs"))
    store.export("matrix", out=tmp_path / "m.npz")
    store.features_matrix(np.eye(4), list("abab"), feature_names=list("pqrs"))
    store.export("matrix", out=tmp_path / "m.npz", features=["s", "p"])
    assert not (tmp_path / "m.npz.groups.txt").exists()
    assert (sp.load_npz(tmp_path / "m.npz").toarray() == np.eye(4)[:, [3, 0]]).all()


def test_a_selection_can_be_exported(cli, pos, tmp_path):
    cli("select", "pos", "--k", 5, "--out", kept := tmp_path / "kept.txt")
    cli("export", "pos", "--features", kept, "--out", tmp_path / "m.npz")
    assert (tmp_path / "m.npz.features.txt").read_text() == kept.read_text()


def test_a_tables_options_are_never_passed_over(store, write):
    train, test = write("train.csv", TABLE), write("test.csv", TABLE + "a,1,a\n")
    store.ingest_table(train)
    store.ingest_table(test, split="test")
    for file, split in ((train, "train"), (test, "test")):
        with pytest.raises(FselError, match="'leak' in another way"):
            store.ingest_table(file, split=split, ignore="leak", replace=True)


def test_the_test_split_does_not_decide_the_columns(store, write):
    numbered = "x,z,label\n" + "".join(f"{n},k,{'ab'[n % 2]}\n" for n in range(11))
    store.ingest_table(write("test.csv", numbered), split="test")
    with pytest.raises(FselError, match="train split first"):
        store.ingest_table(write("train.csv", "x,z,label\n0.5,k,a\n7.5,k,b\n"))


def test_y_beside_x_is_a_coordinate(store, write):
    store.ingest_table(write("t.csv", "x,y,index,kind\n" + "1,2,0,a\n3,5,5,b\n" * 3))
    assert store.dataset("table").names.to_list() == ["index", "x", "y"]


@pytest.mark.parametrize("group", [None, "author"])
def test_no_text_is_tested_on_its_copy(store, group):
    rng = np.random.default_rng(0)
    texts = [" ".join(f"w{n}" for n in rng.integers(0, 5000, 8)) for _ in range(100)]
    copies = {"text": texts + [f"{text.upper()}!" for text in texts], "author": range(200)}
    labels = np.tile(rng.integers(0, 2, 100), 2)
    store.ingest_documents(pl.DataFrame({**copies, "label": labels}), group=group)
    store.features_text()
    assert store.evaluate("text")["accuracy"] < 70
    assert store.dataset("text").instances["group"].n_unique() == (200 if group else 100)


def test_many_classes_record_a_bounded_number_of_weights(store):
    x = sp.random_array((200, 9000), density=0.01, rng=0)
    store.features_matrix(x, np.arange(200) % 40)
    store.evaluate("matrix", folds=2)
    assert rows(store, "select count(feature) from weights group by fold") == [(160_000,)] * 2


def test_collocates_default_to_the_users_own_counts(store, write):
    store.ingest_text(write("a.txt", "We saw a film. They saw a film."))
    assert rows(store, "select word from left_collocates('film')") == [("a",)]
    store.ingest_text(write("b.txt", "One film."), name="other")
    assert rows(store, "select word from left_collocates('film', ngrams := 'other')") == [("One",)]
    with pytest.raises(FselError, match="No source is called nope"):
        store.sql("from collocates('film', ngrams := 'nope')")


@pytest.mark.parametrize("kind", [fsel.Chi2Selector, fsel.BrainDamageSelector, fsel.L1Selector])
def test_a_selector_scores_each_column(kind):
    y = np.arange(60) % 2
    x = np.column_stack([np.arange(60) % 3 == 0, np.ones(60), y])
    scores = kind(k=1).fit(x, y).scores_
    assert (len(scores), scores.argmax()) == (3, 2)
