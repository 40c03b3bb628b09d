"""F of the eliding class, on random folds and on folds that are grouped by compound head."""

from benchmarks.harness import case, corpora, line

HEADER = (
    "| On ten folds | Features | Random | Grouped | Random, `--refit-C 1` | Grouped, `--refit-C 1` |\n"
    "|---|--:|--:|--:|--:|--:|"
)
EXTRAS_HEADER = (
    "| With `--extras all --refit-C 1` | Features | Random | Grouped | Random, last quarter "
    "| Grouped, last quarter |\n|---|--:|--:|--:|--:|--:|"
)


def elision_store(folder, **options):
    import fsel

    store = fsel.Store(folder)
    store.ingest_stems(corpora() / "hungarian/stems.tsv")
    return store, store.features_elision(short=True, **options).dataset


def _scores(*runs):
    return [f"{each.f1:.1f}" for run in runs for each in (run, run.grouped)]


@case(HEADER)
def elision_scores(scratch):
    store, dataset = elision_store(scratch)
    for title, size in {"All features": {}, "`l1 -C 4`": {"method": "l1", "C": 4}}.items():
        tuned, fixed = (store.evaluate(dataset, refit_C=C, **size) for C in ("cv", 1))
        line(title, f"{tuned.features:,.0f}", *_scores(tuned, fixed))


@case(EXTRAS_HEADER)
def elision_extras(scratch):
    store, dataset = elision_store(scratch, extras="all")
    for title, weight in {"`l1 -C 2`": 0, "The same with `--class-weight 0.5`": 0.5}.items():
        options = {"C": 2, "refit_C": 1, "class_weight": weight}
        folds = store.evaluate(dataset, method="l1", **options)
        quarter = store.tune(dataset, methods="l1", **options).methods[-1]
        *cells, last = _scores(folds, quarter)
        interval = f"({quarter.grouped.low:.0f} to {quarter.grouped.high:.0f})"
        line(title, f"{folds.features:,.0f}", *cells, f"{last} {interval}")
