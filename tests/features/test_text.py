import numpy as np
import polars as pl
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression

from tests.support.documents import json_lines, reviews


def feature_names(store, texts, **options):
    store.ingest_documents(pl.DataFrame({"text": texts, "label": list("ab" * 9)[: len(texts)]}))
    store.features_text(**options)
    dataset = store.dataset("text")
    return [set(dataset.names.gather(row.nonzero()[0])) for row in dataset.x.toarray()]


def test_short_words_and_words_with_marks_are_features(store):
    texts = ["I don't", "vitamin C", "5 stars", "किताब अच्छी है", "İzmir ΟΔΟΣ 👍🏽"]
    expected = [set(text.replace("İ", "i").lower().split()) for text in texts]
    assert feature_names(store, texts, words=1) == expected


def test_unspaced_text_gives_characters_and_their_pairs(store):
    assert feature_names(store, ["很好用。", "不好"])[0] == {"很", "好", "用", "很 好", "好 用"}


@pytest.mark.parametrize("word_rule", ["unicode", "sklearn"])
def test_a_nul_shifts_no_row(store, word_rule):
    texts = ["aa\0bb", "cc", "\0\0dd", "ee"]
    found = feature_names(store, texts, words=1, chars=2, word_rule=word_rule)
    assert [{name for name in row if name.isalpha()} for row in found] == [
        {"aa", "bb"},
        {"cc"},
        {"dd"},
        {"ee"},
    ]
    assert found[3] == {"ee", "chars:ee"}


@pytest.mark.parametrize(("word_rule", "label"), [("unicode", "no"), ("sklearn", "yes")])
def test_a_model_cuts_new_text_by_its_own_rule(store, tmp_path, word_rule, label):
    rows = {"text": ["I do", "so don", "to don", "can't"], "label": ["no", "yes", "yes", "no"]}
    store.ingest_documents(pl.DataFrame(rows))
    store.features_text(word_rule=word_rule)
    store.train("text", tmp_path / "m")
    assert store.predict(tmp_path / "m", ["I don't"])["label"].to_list() == [label]


def test_a_layout_makes_any_file_a_table_to_predict(store, write, tmp_path):
    store.ingest_documents(pl.DataFrame({"text": ["fine", "dull"], "label": ["good", "bad"]}))
    store.features_text()
    store.train("text", tmp_path / "m")
    new = write("new.txt", "a|dull\nb|fine\n")
    found = store.predict(tmp_path / "m", new, separator="|", columns="id,text")
    assert found.select("name", "label").rows() == [("a", "bad"), ("b", "good")]


def test_every_command_finds_the_same_words(store, write):
    text = "İzmir ΟΔΟΣ.ΚΑΙ Don’t e\u0301te\u0301 किताब 很好 a👩\u200d👧b U.S.A co\u00adop x-ray"
    features = feature_names(store, [text, "other"], words=1)[0]
    store.ingest_text(write("t.txt", text), lowercase=True)
    counted = set(store.sql("select * from unigrams")["word"])
    assert len(features) == 15
    assert counted == features | {".", "-", "<S>", "</S>"}


def test_tfidf_is_fitted_on_the_training_rows(store, write, tmp_path):
    train, new = reviews(), ["dull dull film unheard", "great the"]
    store.ingest_documents(write("train.jsonl", json_lines(train)))
    store.ingest_documents(
        write("test.jsonl", json_lines([{"label": "bad", "text": "fine"}] * 50)), split="test"
    )
    store.features_text(values="tfidf", word_rule="sklearn")
    store.train("text", tmp_path / "m", refit_C=1)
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


@pytest.mark.slow
def test_chinese_reviews(store, corpora):
    for split in ("train", "test"):
        file = corpora / "texts" / f"chinese-{split}.csv.xz"
        store.ingest_documents(file, label="label", split=split)
    store.features_text()
    assert store.evaluate("text")["accuracy"] >= 91


@pytest.mark.parametrize(
    ("text", "feature", "options", "example"),
    [
        ("I can't, but I can go", "can", {}, "I can't, but I [can] go"),
        ("tell us about US", "US", {"keep_case": True}, "tell us about [US]"),
        ("other, or the end", "chars: th", {"chars": 3}, "other, or[ th]e end"),
        ("İyi bir kedi", "kedi", {}, "İyi bir [kedi]"),
    ],
)
def test_an_example_marks_the_feature_itself(store, write, text, feature, options, example):
    """The two files' rows have the same names."""
    files = [
        write("a/x.csv", "label,text\nb,scan thus\n"),
        write("b/x.csv", f'label,text\na,"{text}"\n'),
    ]
    store.ingest_documents(files)
    store.features_text(**options)
    assert store.select("text", features=[feature], method="chi2").features[0].example == example
