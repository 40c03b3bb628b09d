"""How many features `stepwise` needs for the held-out score of the best other method."""

from functools import partial
from statistics import geometric_mean

from benchmarks.harness import case, clocked, corpora, line
from benchmarks.quality.elision import elision_store
from benchmarks.quality.scores import text_store

SIZES = (25, 50, 100, 200, 400, 800, 1600)
GRID = (6, 12, *SIZES)  # so that a score at 25 can be reached with fewer
TIMED = (25, 200, 1600)
HEADER = (
    f"| Data | {' | '.join(f'{k:,}' for k in SIZES)} | Fewer than the best | Than `l1` |\n"
    f"|---|{'--:|' * (len(SIZES) + 2)}"
)
ATTRIBUTES_HEADER = (
    "| Sweep | Answer | Its accuracy | With all | Fewest that seem to do |\n|---|---|--:|--:|--:|"
)
TIMES_HEADER = f"| Data | {' | '.join(f'k = {k:,}' for k in TIMED)} |\n|---|{'--:|' * len(TIMED)}"
ABESS_HEADER = "| Peer | 25 | 50 | 100 |\n|---|--:|--:|--:|"
OWN = ("stepwise", "chi2", "bd", "l1")


def dexter(folder):
    import fsel

    store = fsel.Store(folder)
    store.ingest_svmlight(corpora() / "texts/dexter.tar.xz", labels="*.labels", name="dexter")
    return store, "dexter"


def word_classes(folder, labels="wordnet-labels.tsv"):
    import fsel

    store, books = fsel.Store(folder), corpora() / "books-2019"
    tables = [books / "unigrams.tsv.xz", books / "bigrams.tsv.xz"]
    store.ingest_ngrams(tables, total=22826152232, cutoff=1000)
    store.ingest_ldv(books / labels)
    return store, store.features_pos().dataset


SETS = {  # how to build each, its folds where it has no held-out split, and the peers that finish
    "20 Newsgroups": (lambda f: (text_store(f, "20 Newsgroups"), "text"), 0, ["adelie"]),
    "Chinese, category": (lambda f: (text_store(f, "Chinese, category"), "text"), 0, ["adelie"]),
    "Movie reviews": (lambda f: (text_store(f, "Movie reviews"), "text"), 10, ["adelie"]),
    "Dexter": (dexter, 0, ["adelie"]),
    "Word classes": (word_classes, 3, ["adelie"]),
}
OTHERS = {"Elision": (elision_store, 3, [])}


def curves(store, dataset, methods, folds, sizes=GRID):
    run = store.sweep(dataset, methods=methods, k=sizes, folds=folds or 10, tolerance=None)
    return {name: [p[run.metric] for p in run.curve if p.method == name] for name in methods}


def peer_curve(store, dataset, name, folds, sizes=GRID):
    from fsel.select.registry import SELECTORS, Selector

    if name not in SELECTORS:
        SELECTORS.add(Selector(name, name, f"benchmarks.quality.subset_methods:{name}"))
    return curves(store, dataset, [name], folds, sizes)[name]


def fewer(ours, theirs):
    """The rival's size over ours, for its score at each of SIZES: a geometric mean.

    A curve needs the smallest size at which it reaches a score, interpolated in log k. A score
    that ours never reaches counts as its best one.
    """
    import numpy as np

    def needs(curve, score):
        n = int(np.argmax(curve >= score))
        span = slice(max(n - 1, 0), n + 1)
        return np.exp(np.interp(score, curve[span], np.log(GRID[: len(curve)])[span]))

    ours, theirs = np.maximum.accumulate(ours), np.maximum.accumulate(theirs)
    scores = np.minimum(theirs[len(GRID) - len(SIZES) :], ours[-1])
    return geometric_mean([needs(theirs, score) / needs(ours, score) for score in scores])


def compare(scratch, title, build, folds, peers):
    store, dataset = build(scratch / title)
    found = curves(store, dataset, OWN, folds)
    ours = found.pop("stepwise")
    found |= {name: peer_curve(store, dataset, name, folds) for name in peers}
    theirs = [max(scores) for scores in zip(*found.values(), strict=True)]
    cells = [f"{a:.1f}; {b:.1f}" for a, b in zip(ours, theirs, strict=True)][-len(SIZES) :]
    ratios = fewer(ours, theirs), fewer(ours, found["l1"])
    line(title, *cells, *(f"{ratio:.2f}x" for ratio in ratios))
    return ratios


@case(HEADER)
def stepwise(scratch):
    ratios = [compare(scratch, title, *each) for title, each in SETS.items()]
    means = (f"**{geometric_mean(each):.2f}x**" for each in zip(*ratios, strict=True))
    line("Geometric mean", *[""] * len(SIZES), *means)
    for title, each in OTHERS.items():
        compare(scratch, title, *each)


@case(TIMES_HEADER)
def stepwise_times(scratch):
    """The seconds of `select` by stepwise and by l1, through the Python API."""
    for title, (build, *_) in SETS.items():
        store, dataset = build(scratch / title)
        cells = []
        for k in TIMED:
            ours, l1 = (
                clocked(partial(store.select, dataset, method=method, k=k), 2)[0]
                for method in ("stepwise", "l1")
            )
            cells.append(f"{ours:.2f}; {l1:.2f} (**{ours / l1:.1f}x**)")
        line(title, *cells)


@case(ATTRIBUTES_HEADER)
def diagnostic_words(scratch):
    store, dataset = word_classes(scratch, "labels-6400.tsv")
    for methods in ((), ("l1",)):
        run = store.sweep(dataset, by="attribute", methods=methods)
        answer, near = run.answer, min(p.k for p in run.curve if p.loss <= run.answer.tolerance)
        line(
            f"`--methods {methods[0]}`" if methods else "The defaults",
            f"{answer.k} by `{answer.method}`" + ("" if answer.confirmed else ", not confirmed"),
            f"{answer.score:.2f}",
            f"{run.full.accuracy:.2f}",
            str(near),
        )


@case(ABESS_HEADER)
def against_abess(scratch):
    """It finishes only on Dexter."""
    store, dataset = dexter(scratch)
    scores = peer_curve(store, dataset, "abess", 0, GRID[:5])[2:]
    line("abess on Dexter", *(f"{score:.1f}" for score in scores))
