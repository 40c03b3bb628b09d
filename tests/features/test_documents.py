import polars as pl
import pytest

from fsel import FselError
from tests.support.documents import REVIEWS

ROWS = pl.int_range(pl.len())
LETTERS = REVIEWS.with_columns(
    Author=pl.format("writer {}", ROWS % 3),
    source=pl.when(ROWS % 2 == 0).then(pl.lit("web")).otherwise(pl.lit("print")),
    year=1901 + ROWS * 3,
    tags=pl.concat_list("label", pl.lit("film")),
)


def test_other_columns_as_labels_and_groups(store):
    store.ingest_documents(LETTERS)
    store.features_text(label="source", group="author")
    instances = store.dataset("text").instances
    assert instances.select("label", "group").rows() == LETTERS.select("source", "Author").rows()
    assert "year" not in instances
    assert store.features_text(label="tags").labels == {"bad": 12, "film": 30, "good": 18}
    with pytest.raises(FselError, match=r"no column 'genre' for `label`\. It has .*'Author'"):
        store.features_text(label="genre")


def test_a_measured_column_as_the_label(store, tmp_path):
    store.ingest_documents(LETTERS)
    with pytest.raises(FselError, match="a measurement"):
        store.features_text(label="year")
    assert store.features_text(label="year", bins=2).labels == {"from 1946": 15, "under 1946": 15}
    store.train("text", model := tmp_path / "m")
    new = pl.DataFrame({"text": ["no0", "no5"], "label": ["x", "y"], "year": [1800, 2020]})
    assert store.score(new, model=model)["accuracy"] == 100


def test_a_column_that_one_split_lacks(store):
    store.ingest_documents(LETTERS)
    store.ingest_documents(REVIEWS, split="test")
    with pytest.raises(FselError, match="'Author' cell is empty"):
        store.features_text(group="Author")


def test_a_test_split_that_came_first_does_not_spell_the_labels(store):
    store.ingest_documents(REVIEWS.with_columns(pl.col.label.str.to_uppercase()), split="test")
    store.ingest_documents(REVIEWS)
    assert store.features_text().labels == {"bad": 24, "good": 36}


def test_a_model_reads_the_text_columns_that_it_was_trained_on(store, write, tmp_path):
    table = REVIEWS.rename({"text": "title"}).with_columns(body=pl.lit("the same"))
    store.ingest_documents(file := write("d.csv", table.write_csv()), text=["title", "body"])
    store.features_text()
    store.train("text", model := tmp_path / "m")
    assert store.predict(model, file)["label"].to_list() == REVIEWS["label"].to_list()
    assert store.score(file, model=model)["accuracy"] == 100
    assert store.score(REVIEWS, model=model)["accuracy"] == 100


def test_a_model_reads_fasttexts_lines_as_they_were_ingested(store, texts, write):
    file = write("new.txt", "__label__good so fine\n__label__bad a dull film\n")
    assert store.predict(texts, file)["label"].to_list() == ["good", "bad"]
    assert store.score(file, model=texts)["accuracy"] == 100
