"""fsel's defaults on real texts, beside scikit-learn; and each selection method's scores."""

from statistics import mean

from benchmarks.harness import case, corpora, line, remembered
from benchmarks.selection import books_store

SIZES = (100, 1000, 10_000)
HEADER = (
    "| Data | All | Peer | 100 | Peers | 1,000 | Peers | 10,000 | Peers |\n"
    "|---|--:|--:|--:|--:|--:|--:|--:|--:|"
)
METHODS = ("l1", "bd", "gain", "g2", "chi2", "chi2-sklearn")
METHODS_HEADER = f"| Data | {' | '.join(f'`{m}`' for m in METHODS)} |\n|---|{'--:|' * len(METHODS)}"
RULES_HEADER = "| Data | Unicode's rule | scikit-learn's rule |\n|---|--:|--:|"
COPIES_HEADER = (
    "| Data | Training rows | In sets of copies | Largest set | Test rows that copy a training row |\n"
    "|---|--:|--:|--:|--:|"
)

_CHINESE = {"train": "texts/chinese-train.csv.xz", "test": "texts/chinese-test.csv.xz"}
TEXTS = {  # the files by split, and how to read them
    "20 Newsgroups": ({None: "texts/20news-bydate.tar.xz"}, {"encoding": "latin-1"}),
    "Reuters": ({None: "texts/reuters.tar.xz"}, {"encoding": "latin-1", "labels": "cats.txt"}),
    "Chinese, sentiment": (_CHINESE, {"label": "label"}),
    "Chinese, category": (_CHINESE, {"label": "cat"}),
    "Movie reviews": ({None: "movie-reviews/reviews.tar.xz"}, {}),
}
EMOBANK = {
    "EmoBank, with its dev split": ({None: "texts/emobank.csv.xz"}, {"label": "V", "bins": 3})
}


def text_store(folder, title, **features):
    import fsel

    store, (files, options) = fsel.Store(folder), (TEXTS | EMOBANK)[title]
    for split, file in files.items():
        store.ingest_documents(corpora() / file, split=split, **options)
    store.features_text(**features)
    return store


def peer_scores(store, title, run):
    """On the same rows and folds as `run`."""
    import numpy as np
    from sklearn.preprocessing import MultiLabelBinarizer

    from benchmarks.quality import peer

    rows = store.dataset("text").instances
    texts = dict(store.sql("select (split, name)::varchar, text from documents").iter_rows())
    keys = store.sql("select (split, name)::varchar from instances order by instance")
    assert len(texts) == len(rows)
    y = rows["label"].to_numpy() if "label" in rows else None
    y = MultiLabelBinarizer().fit_transform(rows["labels"]) if y is None else y.astype(str)
    tests = [
        own["instance"].to_numpy()
        for own in run.predictions.filter(method="all").partition_by("fold")
    ]

    def work():
        x = peer.counts([texts[key] for key in keys.to_series()], title.startswith("Chinese"))
        trains = [np.setdiff1d(np.arange(len(y)), test) for test in tests]
        found = [peer.predictions(x, y, *fold, SIZES) for fold in zip(trains, tests, strict=True)]
        best, gold = {}, y[np.concatenate(tests)]
        for key in found[0]:
            score = peer.score(gold, np.concatenate([each[key] for each in found]))
            best[name] = max(best.get(name := f"{key[0]} {key[1]}", 0), score)
        return best

    return remembered(f"scikit-learn on {title}", [y, *tests], work)


@case(HEADER)
def scores(scratch):
    from fsel.select.registry import DEFAULT

    table = []
    for title in TEXTS:
        store = text_store(scratch / title, title)
        run = store.sweep("text", methods=DEFAULT, k=SIZES, tolerance=None)
        peers = peer_scores(store, title, run)
        table.append([run.full[run.metric], peers["all None"]])
        for point in run.curve:
            table[-1] += [point[run.metric], peers[f"chi2 {point.k}"], peers[f"model {point.k}"]]
        _show(title, table[-1])
    _show("Mean", [mean(column) for column in zip(*table, strict=True)])


def _show(title, row):
    cells = [f"**{row[0]:.2f}**", f"{row[1]:.2f}"]
    for ours, by_chi2, by_model in zip(*[iter(row[2:])] * 3, strict=True):
        cells += [f"**{ours:.2f}**", f"{by_chi2:.2f}; {by_model:.2f}"]
    line(title, *cells)


@case(METHODS_HEADER)
def methods(scratch):
    """On three folds of the training rows alone, since this chooses the default methods."""
    import fsel

    def compare(title, store, dataset, sizes):
        run = store.sweep(dataset, methods=METHODS, k=sizes, folds=3, tolerance=None)
        row = [mean(p[run.metric] for p in run.curve if p.method == name) for name in METHODS]
        line(title, *(f"**{score:.2f}**" if score == max(row) else f"{score:.2f}" for score in row))

    for title in list(TEXTS)[:-1]:  # the movie reviews have no test part to keep back
        store = text_store(scratch / title, title)
        training = store.sql("from documents where split = 'train'")
        store = fsel.Store(scratch / f"{title}, training")
        label = "labels" if training["label"].has_nulls() else "label"
        store.ingest_documents(training.select("text", label))
        store.features_text()
        compare(title, store, "text", SIZES)
    books_store(scratch / "pos")
    compare("Word classes", fsel.Store(scratch / "pos"), "pos", (25, 100, 400))


@case(RULES_HEADER)
def word_rules(scratch):
    for title in ("20 Newsgroups", "Chinese, sentiment"):
        stores = (
            text_store(scratch / title / rule, title, values="binary", word_rule=rule)
            for rule in ("unicode", "sklearn")
        )
        line(title, *(f"{store.evaluate('text', refit_C=1).accuracy:.1f}" for store in stores))


@case(COPIES_HEADER)
def real_copies(scratch):
    import numpy as np

    from fsel.evaluate.copies import first_copies

    for title in ("20 Newsgroups", "Reuters", "Chinese, sentiment", *EMOBANK, "Movie reviews"):
        dataset = text_store(scratch / title, title).dataset("text")
        training = (dataset.instances["split"] != "test").to_numpy()
        sizes = np.bincount(first_copies(dataset, training)[training])
        originals = first_copies(dataset, np.ones_like(training))
        copied = np.isin(originals[~training], originals[training])
        counts = (training.sum(), sizes[sizes > 1].sum(), sizes.max())
        line(title, *(f"{n:,}" for n in counts), f"{copied.sum():,}" if len(copied) else "")
