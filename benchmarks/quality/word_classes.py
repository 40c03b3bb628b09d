"""What each kind of part-of-speech feature is worth, on English Books and on Hungarian text."""

from statistics import mean, stdev

from benchmarks.harness import case, corpora, line
from benchmarks.selection import books_store

SEEDS = range(5)
LADDER = "0,0.5,1,2,5,10,30,100"
BOOKS = {
    "None: the thesis's bands": {},
    "`--narrow`": {"narrow": True},
    "`--drop-band neutral`": {"drop_band": "neutral"},
    "`--drop-band unlikely`": {"drop_band": "unlikely"},
    "The ladder": {"thresholds": LADDER},
    "`--diagnostics 0 --affixes 4`": {"diagnostics": 0, "affixes": 4},
    "`--affixes 4`": {"affixes": 4},
    "The ladder, `--affixes 4`": {"thresholds": LADDER, "affixes": 4},
}
BOOKS_HEADER = "| Options of `features pos` | Features | All | 200 by `l1` |\n|---|--:|--:|--:|"

HUNGARIAN = {  # by the starts of the features' names
    "Contexts and affixes": ("left:", "right:", "prefix:", "suffix:"),
    "Contexts and suffixes": ("left:", "right:", "suffix:"),
    "Affixes alone": ("prefix:", "suffix:"),
    "Suffixes alone": ("suffix:",),
    "Contexts alone": ("left:", "right:"),
}
HUNGARIAN_HEADER = (
    "| Features | Accuracy | The first row's lead | 95% interval |\n|---|--:|--:|--:|"
)


def _with_range(values):
    return f"{mean(values):.2f} ({min(values):.2f} to {max(values):.2f})"


@case(BOOKS_HEADER)
def word_classes(scratch):
    import fsel

    books_store(scratch)
    store = fsel.Store(scratch)

    def score(title, **steering):
        whole, selected = (
            [store.evaluate("pos", seed=seed, **size, **steering) for seed in SEEDS]
            for size in ({}, {"method": "l1", "k": 200})
        )
        cells = (_with_range([run.accuracy for run in runs]) for runs in (whole, selected))
        line(title, f"{whole[0].features:,.0f}", *cells)

    for title, options in BOOKS.items():
        store.features_pos(name="pos", **options)
        score(title)
    score("The same without the prefixes", exclude=[f"{n}-letter prefix" for n in range(1, 5)])


@case(HUNGARIAN_HEADER)
def hungarian_word_classes(scratch):
    """Every set of features is scored on the same words and folds, so differences are paired."""
    import numpy as np

    import fsel

    store = fsel.Store(scratch)
    store.ingest_conll(sorted((corpora() / "hungarian").glob("hu_szeged-ud-*")), name="szeged")
    store.ingest_text(corpus="szeged")
    store.features_pos(affixes=4)
    names = store.dataset("pos").names.to_list()

    def points(features, seed):
        """100 for each word that is labelled rightly, and 0 for each other."""
        found = store.evaluate("pos", features=features, folds=5, seed=seed).predictions.sort(
            "name"
        )
        return 100.0 * (found["label"] == found["predicted"]).to_numpy()

    first = None
    for title, starts in HUNGARIAN.items():
        features = [name for name in names if name.startswith(starts)]
        own = np.array([points(features, seed) for seed in SEEDS])  # a row for each seed
        cells = ["", ""]
        if first is None:
            first = own
        else:
            by_seed, by_word = (first - own).mean(axis=1), (first - own).mean(axis=0)
            lead, reach = mean(by_word), 1.96 * stdev(by_word) / len(by_word) ** 0.5
            cells = [_with_range(by_seed), f"{lead - reach:.2f} to {lead + reach:.2f}"]
        line(title, _with_range(own.mean(axis=1)), *cells)
