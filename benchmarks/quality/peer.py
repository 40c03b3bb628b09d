"""What a good engineer would write with scikit-learn: sublinear tf-idf and a tuned `LinearSVC`.

Each pipeline is tuned on three folds of the training rows, selection included. Of the variants of
one kind, the best on the test rows counts, which favours the peer.
"""

import warnings

import numpy as np
from joblib import Parallel, delayed
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
from sklearn.feature_selection import chi2
from sklearn.metrics import f1_score
from sklearn.model_selection import KFold
from sklearn.multiclass import OneVsRestClassifier
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC

CS = (0.1, 0.3, 1, 3, 10)


def counts(texts, by_character):
    cut = {"analyzer": "char"} if by_character else {"token_pattern": r"(?u)\b\w+\b"}
    return CountVectorizer(ngram_range=(1, 2), **cut).fit_transform(texts)


def score(gold, predicted):
    """Accuracy; or for several labels a row, micro F."""
    if gold.ndim == 2:
        return 100 * f1_score(gold, predicted, average="micro")
    return 100 * np.mean(gold == predicted)


def _fitted(x, y, **options):
    machine = LinearSVC(random_state=0, **options)
    return (OneVsRestClassifier(machine) if y.ndim == 2 else machine).fit(x, y)


def _importance(model):
    """As `SelectFromModel` ranks."""
    machines = [each for each in getattr(model, "estimators_", [model]) if hasattr(each, "coef_")]
    return sum(np.abs(each.coef_).sum(axis=0) for each in machines)


def _matrices(x, y, train, sizes):
    """For each (kind, size, variant), the matrix that its classifier gets."""
    documents, found = x[train].getnnz(axis=0), {}
    for least in (1, 2):
        kept = x[:, documents >= least]
        z = TfidfTransformer(sublinear_tf=True).fit(kept[train]).transform(kept)
        found["all", None, least] = z
    l1, l2 = (_importance(_fitted(z[train], y[train], penalty=each)) for each in ("l1", "l2"))
    rankings = {
        ("chi2", "chi2"): np.nan_to_num(chi2(z[train], y[train])[0]),
        ("model", "l1"): l1 + 1e-9 * l2,
        ("model", "l2"): l2,
    }
    for (kind, variant), merit in rankings.items():
        for k in sizes:
            found[kind, k, variant] = normalize(z[:, np.argsort(-merit)[:k]])
    return found


def _predicted(z, y, train, test, C):
    with warnings.catch_warnings(action="ignore"):
        return _fitted(z[train], y[train], C=C).predict(z[test])


def predictions(x, y, train, test, sizes):
    """For each (kind, size, variant), what it predicts for the rows `test`."""
    parallel, tried = Parallel(-1), {}
    with warnings.catch_warnings(action="ignore"):
        for fit, held in KFold(3, shuffle=True, random_state=0).split(train):
            fit, held = train[fit], train[held]
            matrices = _matrices(x, y, fit, sizes)
            jobs = [(key, C) for key in matrices for C in CS]
            found = parallel(delayed(_predicted)(matrices[k], y, fit, held, C) for k, C in jobs)
            for job, predicted in zip(jobs, found, strict=True):
                tried[job] = tried.get(job, 0) + score(y[held], predicted)
        matrices = _matrices(x, y, train, sizes)
    best = {key: max(CS, key=lambda C: tried[key, C]) for key in matrices}
    found = parallel(delayed(_predicted)(matrices[k], y, train, test, C) for k, C in best.items())
    return dict(zip(best, found, strict=True))
