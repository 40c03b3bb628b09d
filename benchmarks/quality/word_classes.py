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
METHODS_HEADER = (
    "| Task | All 2,100 | 200 by `bd` | 100 by `l1` | 200 by `chi2` |\n|---|--:|--:|--:|--:|"
)
NARROW_HEADER = "| Words | Share of their bands that are `typical` | All bands | `--narrow` |\n|---|--:|--:|--:|"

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


@case(METHODS_HEADER)
def word_class_methods(scratch):
    import fsel

    books_store(scratch)
    store, sizes = fsel.Store(scratch), ((None, None), ("bd", 200), ("l1", 100), ("chi2", 200))
    for title, classes in {"Four classes": (), "Noun against verb": ("noun", "verb")}.items():
        runs = (store.evaluate("pos", classes=classes, method=method, k=k) for method, k in sizes)
        line(title, *(f"{run.accuracy:.2f}" for run in runs))


@case(NARROW_HEADER)
def narrow_bands(scratch):
    import fsel

    books_store(scratch)
    store = fsel.Store(scratch)
    runs = [store.evaluate(name).run for name in ("pos", store.features_pos(narrow=True).dataset)]
    quarters = """with quarters as (
        select word, ntile(4) over (order by min(word_count), word) as quarter,
            count(*) filter (band = 'typical') as typical, count(*) as bands
        from ratios where dataset = 'pos' group by word
    )"""
    for title, quarter in {"The rarest quarter": 1, "The most frequent quarter": 4}.items():
        share = store.sql(
            f"{quarters} select sum(typical) / sum(bands) from quarters where quarter = {quarter}"
        ).item()
        scores = (
            store.sql(
                f"""{quarters} select 100 * avg((label = predicted)::int) from predictions
                join quarters on name = word where run = {run} and quarter = {quarter}"""
            ).item()
            for run in runs
        )
        line(title, f"{share:.0%}", *(f"{score:.1f}" for score in scores))


@case(HUNGARIAN_HEADER)
def hungarian_word_classes(scratch):
    """Every set of features is scored on the same words and folds, so differences are paired."""
    import numpy as np

    import fsel

    store = fsel.Store(scratch)
    files = sorted((corpora() / "hungarian").glob("hu_szeged-ud-*"))
    store.ingest_conll(files, name="szeged", split="train")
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
