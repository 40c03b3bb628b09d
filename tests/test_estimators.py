import pickle

import numpy as np
import polars as pl
import pytest
from sklearn.base import clone
from sklearn.feature_extraction.text import TfidfTransformer, TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.multiclass import OneVsOneClassifier, OneVsRestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_estimator, parametrize_with_checks

import fsel
from fsel.estimators import LogisticClassifier
from tests.support.documents import REVIEWS
from tests.support.solver import make


@pytest.mark.parametrize(
    "kind", [fsel.Chi2Selector, fsel.BrainDamageSelector, fsel.L1Selector, fsel.StepwiseSelector]
)
def test_a_selector_scores_each_column(kind):
    y = np.arange(60) % 2
    x = np.column_stack([np.arange(60) % 3 == 0, np.ones(60), y])
    scores = kind(k=1).fit(x, y).scores_
    assert (len(scores), scores.argmax()) == (3, 2)


@pytest.mark.parametrize(
    "kind", [fsel.Chi2Selector, fsel.BrainDamageSelector, fsel.L1Selector, fsel.StepwiseSelector]
)
def test_estimators(data, kind):
    check_estimator(kind(k=2), on_skip=None)
    x = data.x.copy()
    x.indices, x.indptr = x.indices.astype(np.int64), x.indptr.astype(np.int64)
    pipeline = make_pipeline(kind(), fsel.LogisticClassifier())
    search = GridSearchCV(pipeline, {f"{kind.__name__.lower()}__k": [1, 9]}, cv=3).fit(x, data.y)
    assert search.best_estimator_[0].get_feature_names_out().tolist() == [f"x{n}" for n in range(9)]
    assert kind(k=9).fit_transform(data.x.toarray(), data.y).shape == (300, 9)


@parametrize_with_checks(
    [
        LogisticClassifier(),
        LogisticClassifier("l1"),
        LogisticClassifier(scheme="softmax"),
        LogisticClassifier(scheme="ovo"),
    ]
)
def test_estimator_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("class_weight", [None, "balanced", {"a": 3, "b": 1, "c": 0.5}])
def test_estimator_agrees_with_scikit_learn(class_weight):
    x, y = make(3, classes=3)
    labels, weights = np.array(list("abc"))[y], np.random.default_rng(0).random(len(y))
    ours = LogisticClassifier(scheme="softmax", class_weight=class_weight, tolerance=1e-12)
    peer = LogisticRegression(class_weight=class_weight, tol=1e-10, max_iter=1000)
    for estimator in (ours, peer):
        estimator.fit(x, labels, sample_weight=weights)
    np.testing.assert_allclose(ours.coef_, peer.coef_, atol=1e-4)
    np.testing.assert_allclose(ours.predict_proba(x), peer.predict_proba(x), atol=1e-4)


def test_estimator_in_a_grid_search():
    x, y = make(4, kind="counts", noise=0.1)
    pipeline = make_pipeline(TfidfTransformer(), LogisticClassifier("l1"))
    search = GridSearchCV(pipeline, {"logisticclassifier__C": [1e-3, 10]}, cv=3).fit(x, y)
    assert search.best_params_ == {"logisticclassifier__C": 10}
    assert search.best_score_ > 0.8


@pytest.mark.parametrize("classes", [3, 5])
def test_one_against_one_scores_each_class_as_scikit_learn_does(classes):
    x, y = make(3, classes=classes)
    ours = LogisticClassifier(scheme="ovo", tolerance=1e-12).fit(x, y)
    peer = OneVsOneClassifier(LogisticRegression(tol=1e-10, max_iter=1000)).fit(x, y)
    np.testing.assert_allclose(ours.decision_function(x), peer.decision_function(x), atol=1e-4)
    assert (ours.decision_function(x).argmax(axis=1) == ours.predict(x)).all()


@pytest.mark.parametrize("dtype", [np.float16, np.longdouble, ">f8", bool, np.uint8])
def test_any_type_of_number_is_taken(data, dtype):
    x, y = data.x.toarray()[:60, :12], data.y[:60]
    other = x.astype(dtype)
    expected = LogisticClassifier().fit(x, y).predict_proba(x)
    np.testing.assert_allclose(LogisticClassifier().fit(other, y).predict_proba(other), expected)
    for kind in (fsel.Chi2Selector, fsel.BrainDamageSelector, fsel.L1Selector):
        assert (kind(k=3).fit_transform(other, y) == kind(k=3).fit_transform(x, y)).all()


SELECTORS = [fsel.Chi2Selector, fsel.BrainDamageSelector, fsel.L1Selector, fsel.StepwiseSelector]


@pytest.mark.parametrize("kind", SELECTORS)
def test_a_frames_names_and_several_labels_go_through_a_pipeline(kind):
    rng = np.random.default_rng(0)
    frame = pl.DataFrame({name: rng.integers(0, 2, 200) for name in "abcdef"})
    y = frame["e", "b"].to_numpy()
    pipeline = make_pipeline(kind(k=2), LogisticClassifier()).set_output(transform="polars")
    assert (pipeline.fit(frame, y).predict(frame) == y).all()
    assert pipeline[0].transform(frame).columns == [*pipeline[1].feature_names_in_] == ["b", "e"]
    with pytest.raises(fsel.FselError, match="0 and 1"):
        clone(pipeline).fit(frame, y + 1)
    peer = OneVsRestClassifier(LogisticRegression(tol=1e-8)).fit(y[:, ::-1], y)
    assert pipeline.predict_proba(frame) == pytest.approx(peer.predict_proba(y[:, ::-1]), abs=0.02)


def test_the_vectorizer_equals_scikit_learns_under_its_rule():
    train, new = REVIEWS["text"].to_list(), ["A fine, fine FILM", "", "unheard of"]
    ours = fsel.TextVectorizer(values="tfidf", word_rule="sklearn", min_count=2).fit(train)
    peer = TfidfVectorizer(ngram_range=(1, 2), min_df=2).fit(train)
    assert ours.get_feature_names_out().tolist() == peer.get_feature_names_out().tolist()
    assert ours.transform(new).toarray() == pytest.approx(peer.transform(new).toarray())
    with pytest.raises(fsel.FselError, match="not one text"):
        ours.transform("a film")


def test_a_pipeline_on_texts_gives_the_model_that_a_store_does(store, tmp_path):
    store.ingest_documents(REVIEWS)
    store.features_text()
    store.train("text", tmp_path / "m", refit_C=10)
    pipeline = clone(make_pipeline(fsel.TextVectorizer(), LogisticClassifier(C=10)))
    pipeline = pickle.loads(pickle.dumps(pipeline.fit(REVIEWS["text"], REVIEWS["label"])))
    new, model = ["a fine film", "dull"], fsel.load(tmp_path / "m")
    order = np.argsort(model.classes)
    assert pipeline.predict_proba(new) == pytest.approx(
        model.predict_proba(new)[:, order], abs=0.01
    )
