"""Peers that select, fit and apply, on the matrix that `reading.count_vectorizer` saved."""

import json
import warnings
from pathlib import Path

import joblib
import numpy as np
import scipy.sparse as sp
from sklearn.feature_selection import SelectFromModel, SelectKBest, chi2
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, cross_val_score, train_test_split
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline

# scikit-learn 1.10 deprecates LIBLINEAR, and the peers should not spend time on saying so.
warnings.filterwarnings("ignore", "The (solver 'liblinear'|parameter 'dual')", FutureWarning)


def loaded(text):
    return sp.load_npz(f"{text}.npz"), np.array(json.loads(Path(f"{text}.labels").read_text()))


def liblinear(l1=False, C=1.0, jobs=None):
    """The dual solver is the faster one for L2 on wide matrices."""
    model = LogisticRegression(solver="liblinear", alpha=1 / C, l1_ratio=float(l1), dual=not l1)
    return OneVsRestClassifier(model, n_jobs=jobs)


def selector(method, k, jobs=None):
    def heaviest(model):
        return np.abs([each.coef_[0] for each in model.estimators_]).max(axis=0)

    if method == "chi2":
        return SelectKBest(chi2, k=k)
    model = liblinear(method == "l1", jobs=jobs)
    return SelectFromModel(model, max_features=k, threshold=1e-12, importance_getter=heaviest)


def on_threads(work):
    """LIBLINEAR releases the GIL, so threads get both cores without starting or copying anything."""

    def run():
        with joblib.parallel_config("threading"):
            return work()

    return run


def select(text, method, k):
    def work():
        kept = selector(method, k, 2).fit(*loaded(text)).get_support(indices=True)
        names = Path(f"{text}.names").read_text().split("\n")
        return [names[column] for column in kept]

    return on_threads(work)


def evaluate(text, k, folds):
    pipeline = make_pipeline(selector("chi2", k), liblinear())
    return on_threads(lambda: cross_val_score(pipeline, *loaded(text), cv=folds, n_jobs=2))


def sweep(text, sizes, folds, held_out):
    """Chi-square at each size, and all features. With `held_out`, the best is scored on a quarter."""

    def work():
        x, y = loaded(text)
        if held_out:
            x, x_test, y, y_test = train_test_split(x, y, stratify=y, random_state=0)
        pipeline = make_pipeline(selector("chi2", 1), liblinear())
        grid = {"selectkbest__k": [*sizes, "all"]}
        search = GridSearchCV(pipeline, grid, cv=folds, n_jobs=2, refit=held_out).fit(x, y)
        return held_out and search.score(x_test, y_test)

    return on_threads(work)


def compare(text, k, folds):
    from sklearn.naive_bayes import BernoulliNB
    from sklearn.svm import LinearSVC

    def work():
        x, y = loaded(text)
        pipelines = (
            make_pipeline(selector("chi2", k), m) for m in (liblinear(), BernoulliNB(), LinearSVC())
        )
        return [cross_val_score(each, x, y, cv=folds, n_jobs=2) for each in pipelines]

    return on_threads(work)


def train(text, k):
    def work():
        pipeline = make_pipeline(selector("bd", k, 2), liblinear(jobs=2)).fit(*loaded(text))
        names = Path(f"{text}.names").read_text().split("\n")
        kept = [names[column] for column in pipeline[0].get_support(indices=True)]
        joblib.dump((kept, pipeline[1]), f"{text}.model")

    return on_threads(work)


def predict(text, file):
    """With a vocabulary of the kept features alone. Without a `file`, one text and its weights."""
    import pandas as pd
    from sklearn.feature_extraction.text import CountVectorizer

    def work():
        names, model = joblib.load(f"{text}.model")
        texts = pd.read_csv(file)["text"] if file else ["w3 w4 w5"]
        x = CountVectorizer(binary=True, ngram_range=(1, 2), vocabulary=names).transform(texts)
        chances = model.predict_proba(x)
        adds = None if file else x.toarray() * model.estimators_[0].coef_
        return pd.Series(chances.argmax(axis=1)).to_csv(), adds

    return work


def one_feature(text, name):
    def work():
        x, y = loaded(text)
        column = x[:, [Path(f"{text}.names").read_text().split("\n").index(name)]]
        return chi2(column, y), column.nonzero()[0][:8]

    return work


def all_chi2(text):
    """One statistic a feature and label, as `feature_scores` has."""

    def work():
        x, y = loaded(text)
        return [np.nanmax(chi2(x, y == label)[0]) for label in np.unique(y)]

    return work
