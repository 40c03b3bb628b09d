"""`demo`: the whole job on the built-in sample."""

from fsel.commands.options import SelectOptions, SweepOptions
from fsel.commands.select import select
from fsel.commands.sweep import sweep
from fsel.features import pos_bands, pos_dataset
from fsel.ingest.ldv import ingest as ingest_ldv
from fsel.ingest.ngrams.command import ingest as ingest_ngrams
from fsel.runtime.progress import log
from fsel.spec.options.lists import LdvOptions
from fsel.spec.options.ngrams import NgramsOptions, PosOptions
from fsel.spec.results.showing import Demo
from fsel.store.catalog import Catalog, default_path

SIZES = (25, 100, 400)


def demo(store: Catalog) -> Demo:
    entries, usual = store.manifest().entries, ("ngrams", "ldv", "pos")
    taken = any(name in entries and not _is_from_the_sample(store, name) for name in usual)
    ngrams, ldv, dataset = (f"demo-{name}" if taken else name for name in usual)
    if ngrams not in entries or not _is_from_the_sample(store, ngrams):
        ingest_ngrams(store, NgramsOptions(name=ngrams))
    if ldv not in entries or not _is_from_the_sample(store, ldv):
        ingest_ldv(store, LdvOptions(name=ldv))
    log.info("Building part-of-speech features from the built-in SAMPLE, and comparing methods.")
    return Demo(
        sample=True,
        store=None if store.path == default_path() else str(store.path),
        dataset=pos_dataset.build(store, PosOptions(name=dataset, ngrams=ngrams, labels=ldv)),
        sweep=sweep(store, SweepOptions(dataset, k=SIZES, folds=5)),
        features=select(store, SelectOptions(dataset, method="bd", k=10)).features,
    )


def _is_from_the_sample(store: Catalog, name: str) -> bool:
    entries = store.manifest().entries
    inputs = entries[name].inputs if entries[name].kind == pos_bands.NAME else [name]
    return all(source in entries and entries[source].params.get("sample") for source in inputs)
