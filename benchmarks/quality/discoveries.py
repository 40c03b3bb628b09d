"""Does `--fdr` keep its promise? Labels are made from planted columns of real texts."""

from functools import partial
from statistics import mean

from benchmarks.harness import case, clocked, line
from benchmarks.quality.scores import text_store

HEADER = "| Labels | Method | False | Found | Keeps nothing |\n|---|---|--:|--:|--:|"
TIMES_HEADER = "| Labels | Seconds for `select --fdr 0.1` |\n|---|--:|"
RATE, SEEDS = 0.1, range(100, 120)
PLANTED, SHARES = 100, (0.02, 0.2)  # columns, of those that such a share of the texts have
AUTHOR_EFFECT = 2.0  # a standard deviation of the log odds


def newsgroups(folder):
    """The training part's words and word pairs that two texts have, and each text's author."""
    import numpy as np

    store = text_store(folder, "20 Newsgroups")
    dataset = store.dataset("text")
    x = dataset.rows((dataset.instances["split"] == "train").to_numpy()).x
    x = (x[:, np.bincount(x.indices, minlength=x.shape[1]) >= 2] != 0).astype(np.float32)
    authors = store.sql(
        """select regexp_extract(text, '(?m)^From: (.*)', 1) from documents
        inner join instances using (split, name) where split = 'train' order by instance"""
    ).to_series()
    return x, authors.rank("dense").to_numpy() - 1


def planted(x, random, classes, weight, groups=None, count=PLANTED):
    """Labels from a logistic model in which each planted column speaks for one class."""
    import numpy as np

    shares = x.sum(axis=0) / x.shape[0]
    usual = np.flatnonzero((shares >= SHARES[0]) & (shares <= SHARES[1]))
    columns = random.choice(usual, count, replace=False)
    scores = x[:, columns] @ (weight * np.eye(classes)[np.arange(count) % classes])
    scores += random.gumbel(size=scores.shape) - scores.mean(axis=0)
    if groups is not None:
        scores[:, 0] += random.normal(0, AUTHOR_EFFECT, groups.max() + 1)[groups]
    return scores.argmax(axis=1), set(columns.tolist())


def shuffled(x, random, classes, groups=None):
    """With groups, all rows of one get the same label."""
    labels = random.integers(classes, size=x.shape[0])
    return (labels if groups is None else labels[groups]), set()


def trial(store, x, title, methods, labelled, groups=None, seeds=SEEDS):
    import numpy as np

    rows = {method: [] for method in methods}
    for seed in seeds:
        y, true = labelled(np.random.default_rng(seed))
        store.features_matrix(x, y, groups=groups)
        for method in methods:
            run = store.select("matrix", method=method, fdr=RATE, seed=seed)
            kept = {int(each.name) - 1 for each in run.features}
            false = len(kept - true) / max(len(kept), 1)
            rows[method].append((false, len(kept & true), not kept))
        store.remove("matrix")
        store.clean()
    for method, own in rows.items():
        false, found, nothing = zip(*own, strict=True)
        shares = (f"{mean(false):.3f}", f"{mean(found) / len(true):.3f}") if true else ("", "")
        line(title, f"`{method}`", *shares, f"{sum(nothing)} of {len(own)}")


def trials(x, authors):
    """Each with its title, methods, labels and groups."""
    both = ["l1", "chi2"]
    return [
        ("Two classes", ["l1"], lambda r: planted(x, r, 2, 1.5), None),
        ("Two classes, weights of 0.75", ["l1"], lambda r: planted(x, r, 2, 0.75), None),
        ("Two classes, 3 columns", ["l1"], lambda r: planted(x, r, 2, 1.5, count=3), None),
        ("Five classes", ["l1"], lambda r: planted(x, r, 5, 1.5), None),
        ("Two classes, by author", ["l1"], lambda r: planted(x, r, 2, 1.5, authors), authors),
        ("Shuffled, two classes", both, lambda r: shuffled(x, r, 2), None),
        ("Shuffled, five classes", both, lambda r: shuffled(x, r, 5), None),
        ("Shuffled, one for each author", both, lambda r: shuffled(x, r, 2, authors), authors),
    ]


@case(HEADER)
def discoveries(scratch):
    import fsel

    x, authors = newsgroups(scratch / "texts")
    for each in trials(x, authors):
        trial(fsel.Store(scratch / "planted"), x, *each)


@case(TIMES_HEADER)
def discovery_times(scratch):
    """From the stored matrix to the described features, through the Python API."""
    import numpy as np

    import fsel

    x, authors = newsgroups(scratch / "texts")
    for n, (title, methods, labelled, groups) in enumerate(trials(x, authors)):
        if methods == ["l1"]:
            store = fsel.Store(scratch / str(n))
            store.features_matrix(x, labelled(np.random.default_rng(SEEDS[0]))[0], groups=groups)
            line(title, f"{clocked(partial(store.select, 'matrix', fdr=RATE), 2)[0]:.1f}")
