"""Sweeps, filters and the elision task."""

from concurrent.futures import ThreadPoolExecutor
from itertools import count

from benchmarks.harness import PEERS, case, clocked, corpora, fastest, fsel, inside, row

SIZES = [10, 25, 50, 100, 200, 300, 500, 800]


def books_store(store):
    folder = corpora() / "books-2019"
    tables = (folder / "unigrams.tsv.xz", folder / "bigrams.tsv.xz")
    fsel(store, "ingest", "ngrams", *tables, "--total", 22826152232, "--cutoff", 1000)
    fsel(store, "ingest", "ldv", folder / "labels-6400.tsv")
    fsel(store, "features", "pos")


def loaded(store, name):
    import numpy as np

    import fsel

    dataset = fsel.Store(store).dataset(name)
    return dataset.x, np.unique(dataset.instances["label"].to_numpy(), return_inverse=True)[1]


def our_sweep(store):
    import fsel

    return clocked(
        lambda: [
            p["accuracy"] for p in fsel.Store(store).sweep("pos", k=SIZES, tolerance=None)["points"]
        ]
    )


def sklearn_fold(x, y, train, test):
    """One fold of the same sweep. L1 climbs the powers of two for C, once for all sizes."""
    import numpy as np
    from sklearn.feature_selection import chi2
    from sklearn.linear_model import LogisticRegression

    x_train, x_test, classes = x[train], x[test], np.unique(y)

    def fitted(x, **options):
        model = LogisticRegression(
            solver="liblinear", intercept_scaling=10 if options else 1, **options
        )
        fits = [(model.fit(x, y[train] == c).coef_[0], model.intercept_[0]) for c in classes]
        return map(np.array, zip(*fits, strict=True))

    def merit(**options):
        return np.abs(next(fitted(x_train, **options))).max(axis=0)

    rungs = []
    for power in count(-9):
        rungs.append(merit(l1_ratio=1, C=2.0**power, tol=1e-4))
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


def sklearn_sweep(store):
    import numpy as np
    from joblib import Parallel, delayed
    from sklearn.model_selection import StratifiedKFold

    x, y = loaded(store, "pos")
    x, folds = x.astype(float), list(StratifiedKFold(10, shuffle=True, random_state=0).split(x, y))
    seconds, scores = clocked(
        lambda: Parallel(-1)(delayed(sklearn_fold)(x, y, *fold) for fold in folds), 2
    )
    return seconds, [np.mean(scores, axis=0).tolist(), np.std(scores, axis=0, ddof=1).tolist()]


@case(PEERS)
def sweep(scratch):
    books_store(store := scratch / "store")
    ours, peer = inside(our_sweep, store), inside(sklearn_sweep, store)
    gaps = [abs(a - b) / sd for a, b, sd in zip(ours.json, *peer.json, strict=True)]
    note = f"largest gap in fold SDs: chi2 {max(gaps[:8]):.1f}, bd {max(gaps[8:16]):.1f}, l1 {max(gaps[16:]):.1f}"
    row("sweep: 3 methods x 8 sizes x 10 folds (API)", ours, "scikit-learn, LIBLINEAR", peer, note)
    row(
        "`sweep`, with its answer",
        fastest(lambda: fsel(store, "sweep", "pos", "--k", ",".join(map(str, SIZES)))),
    )


def chi2_folds(store, name, ours):
    import numpy as np
    from sklearn.feature_selection import SelectKBest, chi2

    from fsel.models.data import Data
    from fsel.select.base import Request
    from fsel.select.filters import CHI2
    from fsel.spec.options.base import Options
    from fsel.spec.options.learning import Size

    x, y = loaded(store, name)
    masks = [np.random.default_rng(0).permutation(len(y)) % 10 != fold for fold in range(10)]
    if ours:
        parts = [Request(mask, (Size(k=1000),)) for mask in masks]
        return clocked(lambda: len(CHI2(Data(x, y, y.max() + 1), parts, Options())))
    x = x.astype(np.float32)
    with ThreadPoolExecutor(2) as pool:
        return clocked(
            lambda: len(
                list(
                    pool.map(
                        lambda m: SelectKBest(chi2, k=1000).fit(x[m], y[m]).get_support(), masks
                    )
                )
            ),
            2,
        )


def elision_by_stem(store):
    """A loop over stems, with each span's product by broadcasting, then a CSR matrix."""
    import numpy as np
    import scipy.sparse as sp

    import fsel
    from fsel.formats import phonology

    stems = fsel.Store(store).sql("select stem from stems")["stem"]
    tables = phonology.load(None, None, [])
    values = sorted({f for some in tables.phonemes.values() for f in some})
    sets = {
        p: np.array([values.index(f) for f in some], np.int32)
        for p, some in tables.phonemes.items()
    }

    def build():
        rows, base = [], len(values)
        for stem in stems:
            ends, codes = [sets[p] for p in tables.pronounce(stem)[:-8:-1]], []
            for near in range(len(ends)):
                product = np.zeros(1, np.int32)
                for length, features in enumerate(ends[near : near + 4]):
                    product = (product[:, None] * base + features).ravel()
                    codes.append(product + (4 * near + length) * base**4)
            rows.append(np.concatenate(codes))
        flat, seen = np.concatenate(rows), np.zeros(28 * base**4, bool)
        seen[flat] = True
        indices = (np.cumsum(seen, dtype=np.int32) - 1)[flat]
        return sp.csr_array((np.ones(len(flat), bool), indices, np.cumsum([0, *map(len, rows)])))

    return build


def numpy_elision(store):
    seconds, x = clocked(elision_by_stem(store), 2)
    return seconds, [x.shape[1], x.nnz]


def our_elision(store):
    import fsel
    from fsel.features import elision

    store = fsel.Store(store)
    stems, recipe = (
        store.sql("select stem as name from stems"),
        elision.ElisionRecipe.from_json(store.status().datasets[0].params),
    )
    seconds, dataset = clocked(lambda: elision.dataset_of(stems, recipe))
    return seconds, [dataset.x.shape[1], dataset.x.nnz]


def stems_store(store):
    fsel(store, "ingest", "stems", corpora() / "hungarian" / "stems.tsv")
    fsel(store, "features", "elision", "--short")


@case(PEERS)
def elision(scratch):
    stems_store(store := scratch / "store")
    ours, peer = inside(our_elision, store), inside(numpy_elision, store)
    assert ours.json == peer.json
    row(
        "elision matrix (API)",
        ours,
        "NumPy loop over stems",
        peer,
        "{:,} columns, {:,} cells".format(*ours.json),
    )
    row(
        "`features elision`, stored",
        full := fsel(store, "features", "elision", "--json"),
        note=f"{full.json['features']:,} columns",
    )
    ours, peer = (inside(chi2_folds, store, "elision", side) for side in (True, False))
    row("ten-fold chi-square on that (API)", ours, "scikit-learn", peer)


@case(PEERS)
def elision_table(scratch):
    stems_store(store := scratch / "store")
    run = fsel(store, "tune", "elision-short", "--json")
    rows = (
        f"{m['method']} {m['features']:,}: {m['f1']:.1f}/{m['grouped']['f1']:.1f}"
        for m in run.json["methods"]
    )
    row("`tune elision-short`: table 3.1, random and grouped", run, note="; ".join(rows))


def our_gain(store):
    from fsel import Chi2Selector

    x, y = loaded(store, "svmlight")
    seconds, fitted = clocked(lambda: Chi2Selector(1000, statistic="gain").fit(x, y))
    return seconds, fitted.scores_[::500].tolist()


def sklearn_gain(store):
    """On every 500th column, scaled up: it scores one column at a time."""
    import numpy as np
    from sklearn.feature_selection import mutual_info_classif

    x, y = loaded(store, "svmlight")
    some = x[:, ::500].tocsc()
    seconds, nats = min(
        (
            clocked(lambda n=n: mutual_info_classif(some, y, discrete_features=True, n_jobs=n), 2)
            for n in (1, 2)
        ),
        key=lambda run: run[0],
    )
    return 500 * seconds, (nats / np.log(2)).tolist()


@case(PEERS)
def filters(scratch):
    fsel(
        store := scratch / "store",
        "ingest",
        "svmlight",
        corpora() / "movie-reviews" / "polarity.svm.xz",
    )
    ours, peer = (inside(chi2_folds, store, "svmlight", side) for side in (True, False))
    row("ten-fold chi-square, 538,909 columns (API)", ours, "scikit-learn", peer)
    ours, peer = inside(our_gain, store), inside(sklearn_gain, store)
    worst = max(abs(a - b) for a, b in zip(ours.json, peer.json, strict=True))
    row(
        "information gain on them (API)",
        ours,
        "`mutual_info_classif`, 1 column in 500",
        peer,
        f"differ by {worst:.0e} at most",
    )
