"""Documents, tables, svmlight files and queries."""

import json

import numpy as np
import polars as pl
import pytest
import scipy.sparse as sp
from conftest import rows
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.datasets import dump_svmlight_file
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.linear_model import LogisticRegression

from fsel import FselError
from fsel.features import text
from fsel.formats.svmlight import read_svmlight
from fsel.io.inputs import Input
from fsel.io.line_counts import LineCounts

DOCUMENTS = [("bad", 'Dull, "very" dull;\nno'), ("good", "Fine ő film")]


def reviews(count=60):
    rng = np.random.default_rng(0)
    words = {"good": ["fine", "great", "film", "the"], "bad": ["dull", "poor", "film", "the"]}
    return [
        {"label": c, "text": " ".join(rng.choice(words[c], 12))}
        for c in ["good", "bad"] * (count // 2)
    ]


def json_lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("d.csv", 'label,text\nbad,"Dull, ""very"" dull;\nno"\ngood,Fine ő film\n'),
        (
            "d.csv",
            '\ufeffReviews;\r\n;\r\nTEXT;Class\r\n"Dull, ""very"" dull;\r\nno";bad\r\n\r\nFine ő film;good\r\n',
        ),
        ("d.tsv", 'label\ttext\nbad\t"Dull, ""very"" dull;\nno"\ngood\tFine ő film\n'),
        ("d.jsonl.gz", json_lines({"label": c, "text": t} for c, t in DOCUMENTS)),
        ("d.parquet", None),
        ("folder", None),
    ],
)
def test_documents_in_every_form(store, write, tmp_path, name, content):
    if name == "folder":
        write("folder/README.txt", "About")
        for label, words in DOCUMENTS:
            write(f"folder/{label}/1.txt", words)
    elif content is None:
        pl.DataFrame(DOCUMENTS, ["label", "text"], orient="row").write_parquet(tmp_path / name)
    else:
        write(name, content)
    store.ingest_documents(tmp_path / name)
    assert rows(store, "select label, text from documents") == DOCUMENTS


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("label,text\na,x\n,y\n", "line 3: the 'label' cell is empty"),
        ("label,text\na,x\nb,y,z\nc,w\n", "line 3: 3 cells where the table has 2"),
        ('label,text\na,"x\nb,y\n', "line 2: broken quoting"),
        ("kind,text\na,x\n", "no column is called 'label'.* --label"),
    ],
)
def test_mistakes_in_a_table_of_documents(store, write, content, message):
    with pytest.raises(FselError, match=message):
        store.ingest_documents(write("d.csv", content))


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.text("aAbİσΣő1_'-. \n\u0301中²", max_size=25), min_size=1, max_size=5))
def test_the_matrix_equals_count_vectorizers(texts):
    texts = [*texts, "aa bb aa bb"]
    for analyzer, kind, head in (("word", "words", ""), ("char", "chars", text.CHARS)):
        recipe = {"words": [], "chars": [], kind: [1, 2, 3], "values": "counts", "keep_case": False}
        x, names = text.build(texts, recipe)
        peer = CountVectorizer(analyzer=analyzer, ngram_range=(1, 3))
        assert np.array_equal(x.toarray(), peer.fit_transform(texts).toarray())
        assert names.to_list() == [head + name for name in peer.get_feature_names_out()]


def test_tfidf_is_fitted_on_the_training_rows(store, write, tmp_path):
    train, new = reviews(), ["dull dull film unheard", "great the"]
    store.ingest_documents(write("train.jsonl", json_lines(train)))
    store.ingest_documents(
        write("test.jsonl", json_lines([{"label": "bad", "text": "fine"}] * 50)), split="test"
    )
    store.features_text(values="tfidf")
    store.train("text", tmp_path / "m")
    vectorizer = TfidfVectorizer(ngram_range=(1, 2))
    x = vectorizer.fit_transform(row["text"] for row in train)
    peer = LogisticRegression(tol=1e-8).fit(x, [row["label"] for row in train])
    found = store.predict(tmp_path / "m", new)["probabilities"].struct.unnest().to_numpy()
    assert found == pytest.approx(peer.predict_proba(vectorizer.transform(new)), abs=0.01)
    assert store.evaluate("text", method="bd", k=4)["accuracy"] == 0


def test_a_count_cutoff_is_applied_in_each_fold(store, write):
    records = [row | {"text": row["text"] + " rare" * (n < 3)} for n, row in enumerate(reviews(6))]
    store.ingest_documents(write("d.jsonl", json_lines(records)))
    store.features_text(words="1", min_count=3)
    run = store.evaluate("text", method="chi2", k=99, folds=6)
    assert len(run.selections.filter(name="rare")) == 3


def test_equal_texts_share_a_fold(store, write):
    store.ingest_documents(write("d.jsonl", json_lines(reviews(20) * 2)))
    store.features_text()
    folds = store.evaluate("text", folds=4).predictions.sort("instance")["fold"]
    assert folds[:20].to_list() == folds[20:].to_list()


def test_any_of(store, write, tmp_path):
    rng = np.random.default_rng(0)
    topics = [[t for t in ("corn", "oil", "ship") if rng.random() < 0.4] for _ in range(90)]
    lines = "".join(f"{' '.join(some)} doc{n},{'|'.join(some)}\n" for n, some in enumerate(topics))
    store.ingest_documents(write("d.csv", "text,topics\n" + lines), any_of="|")
    store.features_text(words="1")
    for method in ("chi2", "gain", "bd", "l1"):
        run = store.compare("text", "logistic,nb-bernoulli", method=method, k=3, folds=3)
        assert run.points["f1"].to_list() == [100, 100]
    assert store.evaluate("text", classes="oil,rest", folds=3)["positive"] == "oil"
    store.train("text", tmp_path / "m")
    assert store.predict(tmp_path / "m", ["oil ship", "none"])["labels"].to_list() == [
        ["oil", "ship"],
        [],
    ]


TABLE = "id,size,colour,class\n1,1.5,red,a\n2,,blue,b\n3,-2,red,a\n"


@pytest.mark.parametrize(
    "content",
    [
        TABLE,
        "Sizes\r\n\r\nid;size;colour;class\r\n1;1,5;red;a\r\n2;NA;blue;b\r\n;;;\r\n3;-2;Red;A\r\n",
    ],
)
def test_a_table(store, write, content):
    store.ingest_table(write("t.csv", content))
    dataset = store.dataset("table")
    assert dataset.names.to_list() == ["colour=blue", "colour=red", "size", "size=?"]
    assert dataset.x.toarray().tolist() == [[0, 1, 1.5, 0], [1, 0, 0, 1], [0, 1, -2, 0]]
    assert dataset.instances["label"].to_list() == ["a", "b", "a"]


@pytest.mark.parametrize("odd", ["1,234", "12 kg", "5%"])
def test_an_odd_number_is_not_guessed(store, write, odd):
    with pytest.raises(FselError, match=r"line 3: .* is not a plain number"):
        store.ingest_table(write("t.csv", f"size;class\n1;a\n{odd};b\n3;a\n4;b\n7;a\n"))


def test_numeric_columns_are_judged_whatever_their_scale(store, write, tmp_path):
    rng = np.random.default_rng(0)
    y = rng.integers(0, 2, 200)
    table = {
        "small": 1e-4 * (5 + y + rng.normal(0, 0.2, 200)),
        "large": 1e6 * rng.random(200),
        "class": y,
    }
    pl.DataFrame(table).write_csv(tmp_path / "t.csv")
    store.ingest_table(tmp_path / "t.csv")
    for method in ("chi2", "gain", "bd", "l1"):
        assert store.select("table", method=method, k=1)["features"][0]["name"] == "small"
    store.train("table", tmp_path / "m", method="bd", k=1)
    assert store.predict(tmp_path / "m", write("new.csv", "SMALL\n0.0004\n0.0007\n"))[
        "label"
    ].to_list() == ["0", "1"]


@settings(derandomize=True, deadline=None, max_examples=60)
@given(
    st.lists(
        st.dictionaries(st.integers(0, 99), st.floats(allow_nan=False, allow_infinity=False)),
        min_size=1,
    )
)
def test_any_svmlight_lines_read_back_exactly(cells):
    lines = "".join("1 " + " ".join(f"{j}:{v!r}" for j, v in row.items()) + "\n" for row in cells)
    x, _ = read_svmlight([Input("x", data=lines.encode())], LineCounts())
    assert [
        dict(zip(row.indices.tolist(), row.data.tolist(), strict=True)) for row in sp.csr_matrix(x)
    ] == cells


@pytest.mark.parametrize("zero_based", [True, False])
def test_svmlight_splits_agree_on_their_columns(store, write, tmp_path, zero_based):
    x = np.array([[1, 0, 0.5, 0], [0, 2, 0, 0], [0, 0, 3, 4]])
    dump_svmlight_file(x[:2], [1, -1], str(tmp_path / "train"), zero_based=zero_based, comment="hi")
    dump_svmlight_file(x[2:], [1], str(tmp_path / "test"), zero_based=zero_based)
    store.ingest_svmlight(tmp_path / "test", split="test")
    store.ingest_svmlight(tmp_path / "train")
    dataset = store.dataset("svmlight")
    assert (
        dataset.x[np.argsort(dataset.instances["split"] == "test", kind="stable")]
        .toarray()
        .tolist()
        == x.tolist()
    )
    store.train("svmlight", tmp_path / "m", refit_C=100)
    assert store.predict(tmp_path / "m", tmp_path / "train")["label"].to_list() == ["1", "-1"]
    with pytest.raises(FselError, match="--replace"):
        store.ingest_svmlight(write("other", "1 1:1\n"))


def test_svmlight_details(store, write):
    store.ingest_svmlight(
        write("s", "+1 qid:7 3:2 2:1 # note\r\n\r\n1.0 qid:8\r\n-1 qid:8 2:1 5:0")
    )
    dataset = store.dataset("svmlight")
    assert dataset.x.toarray().tolist() == [[0, 1, 2, 0, 0], [0] * 5, [0, 1, 0, 0, 0]]
    assert dataset.instances.select("label", "group").rows() == [
        ("1", "7"),
        ("1", "8"),
        ("-1", "8"),
    ]


@pytest.mark.parametrize(
    "line", ["1 2", "1 a:1", "1 2:", "1 2:x", "1 2:nan", "1 2:1 2:1", "1 99999999999:1", "1 -2:1"]
)
def test_a_bad_svmlight_line(store, write, line):
    with pytest.raises(FselError, match="line 2: "):
        store.ingest_svmlight(write("s", f"1 1:1\n{line}\n"))


def test_a_dataset_from_a_query(pos, cli, write, tmp_path):
    query = "select w2 as instance, label, w1 as feature, ln(count) as value from bigrams join lexicon on word = w2"
    assert cli.json("features", "sql", query)["features"] == 12
    assert pos.evaluate("sql", folds=3)["accuracy"] > 90
    pos.train("sql", tmp_path / "m")
    pos.sql(query).write_csv(tmp_path / "cells.csv")
    found = pos.predict(tmp_path / "m", tmp_path / "cells.csv")
    assert found.filter(name="w1")["label"].item() == "noun"
    assert "no column 'feature'" in cli.error("features", "sql", "select 1 as instance, 2 as label")


def test_movie_reviews(store, corpora):
    store.ingest_documents(corpora / "movie-reviews" / "reviews.tar.xz")
    store.features_text()
    assert store.evaluate("text")["accuracy"] >= 87
    built = store.ingest_svmlight(corpora / "movie-reviews" / "polarity.svm.xz")
    assert (built["instances"], built["features"], built["cells"]) == (2000, 538_909, 1_829_676)


@pytest.mark.parametrize("offset", [0, 2000, -1.7e9])
def test_every_model_copes_with_numbers_far_from_zero(store, tmp_path, offset):
    z = np.random.default_rng(0).normal(size=200)
    pl.DataFrame({"v": offset + 5 * z, "class": z > 0}).write_csv(tmp_path / "t.csv")
    store.ingest_table(tmp_path / "t.csv")
    run = store.compare("table", "logistic,nb-bernoulli,svm,svm-rbf,knn,rocchio,tree", folds=3)
    assert run.points["accuracy"].min() > 90


def test_train_records_weights_under_their_own_names(store, write, tmp_path):
    store.ingest_documents(write("d.jsonl", json_lines(reviews())))
    store.features_text(values="tfidf")
    run = store.train("text", tmp_path / "m", method="chi2", k=3)
    assert set(run.weights["name"].drop_nulls()) == set(run.selections["name"])
