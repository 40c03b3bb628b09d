"""Whole sweeps: their time against scikit-learn's, and their memory."""

import re
import sys
import tarfile
from concurrent.futures import ThreadPoolExecutor
from itertools import count

from benchmarks.harness import (
    PEERS,
    Timing,
    case,
    clocked,
    corpora,
    fastest,
    fsel,
    inside,
    row,
    script,
)
from benchmarks.selection import books_store, loaded

SIZES = [10, 25, 50, 100, 200, 300, 500, 800]
FOLDS = 10


def our_sweep(store, name, times):
    import fsel

    def sweep():
        run = fsel.Store(store).sweep(
            name, methods="chi2,bd,l1", k=SIZES, tolerance=None, refit_C=1
        )
        return [point["accuracy"] for point in run["points"]]

    return clocked(sweep, times)


def sklearn_fold(x, y, train, test, mapper=map):
    """One fold of the same sweep. L1 climbs the powers of two for C, once for all sizes."""
    import numpy as np
    from sklearn.feature_selection import chi2
    from sklearn.linear_model import LogisticRegression

    x_train, x_test, classes = x[train], x[test], np.unique(y)

    def fitted(x, **options):
        x.sum_duplicates()  # scikit-learn would sort the cells in place, on several threads at once

        def one(c):
            model = LogisticRegression(
                solver="liblinear", intercept_scaling=10 if options else 1, **options
            ).fit(x, y[train] == c)
            return model.coef_[0], model.intercept_[0]

        return map(np.array, zip(*mapper(one, classes), strict=True))

    def merit(**options):
        return np.abs(next(fitted(x_train, **options))).max(axis=0)

    rungs = []
    for power in count(-9):
        rungs.append(merit(l1_ratio=1, alpha=2.0**-power, tol=1e-4))
        if np.count_nonzero(rungs[-1]) >= SIZES[-1] or power == 6:
            break
    l1 = [next((rung for rung in rungs if np.count_nonzero(rung) >= k), rungs[-1]) for k in SIZES]
    scores = [np.nan_to_num(chi2(x_train, y[train])[0])] * len(SIZES) + [merit()] * len(SIZES) + l1
    accuracies = []
    for score, k in zip(scores, SIZES * 3, strict=True):
        kept = np.argsort(-score)[:k]
        weights, intercepts = fitted(x_train[:, kept])
        accuracies.append(
            100 * ((x_test[:, kept] @ weights.T + intercepts).argmax(axis=1) == y[test]).mean()
        )
    return accuracies


def sklearn_input(store, name):
    from sklearn.model_selection import StratifiedKFold

    x, y = loaded(store, name)
    folds = StratifiedKFold(FOLDS, shuffle=True, random_state=0).split(x, y)
    return x.astype(float), y, list(folds)


def sklearn_sweep(store):
    import numpy as np
    from joblib import Parallel, delayed

    x, y, folds = sklearn_input(store, "pos")
    seconds, scores = clocked(
        lambda: Parallel(-1)(delayed(sklearn_fold)(x, y, *fold) for fold in folds), 2
    )
    return seconds, [np.mean(scores, axis=0).tolist(), np.std(scores, axis=0, ddof=1).tolist()]


@case(PEERS)
def sweep(scratch):
    books_store(store := scratch / "store")
    ours, peer = inside(our_sweep, store, "pos", 3), inside(sklearn_sweep, store)
    gaps = [abs(a - b) / sd for a, b, sd in zip(ours.json, *peer.json, strict=True)]
    note = f"largest gap in fold SDs: chi2 {max(gaps[:8]):.1f}, bd {max(gaps[8:16]):.1f}, l1 {max(gaps[16:]):.1f}"
    row("sweep: 3 methods x 8 sizes x 10 folds (API)", ours, "scikit-learn, LIBLINEAR", peer, note)
    row(
        "`sweep` on it, with its defaults",
        fastest(lambda: fsel(store, "sweep", "pos")),
    )


def news_folder(scratch):
    with tarfile.open(corpora() / "texts" / "20news-bydate.tar.xz") as archive:
        archive.extractall(scratch, filter="data")
    return scratch / "20news-bydate-train"


def sklearn_one_fold(store):
    """Its classes share both cores, and its time is counted once for each fold."""
    x, y, folds = sklearn_input(store, "text")
    with ThreadPoolExecutor(2) as pool:
        seconds, scores = clocked(lambda: sklearn_fold(x, y, *folds[0], pool.map), 1)
    return FOLDS * seconds, scores


@case(PEERS)
def sweep_news(scratch):
    store = scratch / "store"
    fsel(store, "ingest", "documents", news_folder(scratch), "--encoding", "latin-1")
    fsel(store, "features", "text", "--values", "binary")
    ours, peer = inside(our_sweep, store, "text", 1), inside(sklearn_one_fold, store)
    best = f"best of k = 800: {max(ours.json):.1f} against {max(peer.json):.1f}"
    row("sweep on 20 Newsgroups (API)", ours, "scikit-learn, LIBLINEAR; one fold x 10", peer, best)


@case(PEERS)
def three_commands(scratch):
    store, folder = scratch / "store", news_folder(scratch)
    steps = [
        fsel(store, "ingest", "documents", folder, "--encoding", "latin-1"),
        fsel(store, "features", "text", "--json"),
        fsel(store, "sweep", "text"),
    ]
    note = " + ".join(f"{step.seconds:.0f}" for step in steps) + " s"
    note += f"; {steps[1].json['features']:,} features"
    row("the README's three commands on 20 Newsgroups", sum(steps, Timing(0, 0)), note=note)


@case(PEERS)
def readme_sweep(scratch):
    """The README shows a part of what this prints."""
    store, reuters = scratch / "store", corpora() / "texts" / "reuters.tar.xz"
    took = fsel(
        store, "ingest", "documents", reuters, "--encoding", "latin-1", "--labels", "cats.txt"
    )
    took += fsel(store, "features", "text") + fsel(store, "sweep", "text")
    print(took.output, file=sys.stderr)
    [answer] = re.findall(r"Answer: .*", took.output)
    row("the same on Reuters", took, note=answer)


def invent_classes(store):
    """4,000 x 50,000 with 400 classes, each with a few words of its own."""
    import numpy as np
    import scipy.sparse as sp

    import fsel

    rng, y = np.random.default_rng(0), np.arange(4000) % 400
    common, own = (
        rng.integers(0, 50_000, (4000, 90)),
        50 * y[:, None] + rng.integers(0, 50, (4000, 10)),
    )
    cells = np.repeat(np.arange(4000), 100), np.hstack([common, own]).ravel()
    x = sp.csr_array((np.ones(400_000), cells), (4000, 50_000)) > 0
    fsel.Store(store).features_matrix(x, y, name="classes")


@case(PEERS)
def sweep_classes(scratch):
    script(invent_classes, store := scratch / "store")
    row("`sweep`, 4,000 x 50,000 with 400 classes", fsel(store, "sweep", "classes"))
