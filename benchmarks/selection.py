"""Filters, and the elision task."""

from concurrent.futures import ThreadPoolExecutor

from benchmarks.harness import PEERS, case, clocked, corpora, fsel, inside, row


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
    thesis = ("--methods", "chi2,bd,l1", "--critical", "6.635,10.828,19.511", "-C", "1,4,16")
    sizes = ("--k", "3000,10000,30000", "--refit-C", 1)
    run = fsel(store, "tune", "elision-short", *thesis, *sizes, "--json")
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
