import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.linear_model import LogisticRegression

from fsel.features import text
from tests.support.documents import json_lines, reviews


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.text("aAbİσΣő1_'-. \n\u0301中²", max_size=25), min_size=1, max_size=5))
def test_the_matrix_equals_count_vectorizers(texts):
    texts = [*texts, "aa bb aa bb"]
    for analyzer, kind, head in (("word", "words", ""), ("char", "chars", text.CHARS)):
        lengths = {"words": [], "chars": [], kind: [1, 2, 3]}
        recipe = text.TextRecipe(
            task="text", **lengths, cells="counts", keep_case=False, min_count=1, weighting=None
        )
        x, names = text.ngram_matrix(texts, recipe)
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
    assert folds.n_unique() == 4
    assert folds[:20].to_list() == folds[20:].to_list()


def test_movie_reviews(store, corpora):
    store.ingest_documents(corpora / "movie-reviews" / "reviews.tar.xz")
    store.features_text()
    assert store.evaluate("text")["accuracy"] >= 87
    built = store.ingest_svmlight(corpora / "movie-reviews" / "polarity.svm.xz")
    assert (built["instances"], built["features"], built["cells"]) == (2000, 538_909, 1_829_676)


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
