"""`demo`: the whole job on the built-in sample."""

from typing import Any

from fsel.api import Store
from fsel.runtime.progress import log
from fsel.store.catalog import default_path

SIZES = (25, 100, 400)


def demo(store: Store) -> dict[str, Any]:
    """Ingest the sample, build POS features, compare chi2, bd and l1, and list the best features.

    Where the usual names hold a user's own data, the demo takes other names.
    """
    entries = store.manifest().entries
    usual = ("ngrams", "ldv", "pos")
    prefix = "demo-" * any(name in entries and not _is_ours(store, name) for name in usual)
    ngrams, ldv, pos = (prefix + name for name in usual)
    for name, ingest in ((ngrams, "ingest_ngrams"), (ldv, "ingest_ldv")):
        if name not in entries or not _is_ours(store, name):
            getattr(store, ingest)(name=name)
    log.info("Building part-of-speech features from the built-in SAMPLE, and comparing methods.")
    built = store.features_pos(name=pos, ngrams=ngrams, labels=ldv)
    swept = store.sweep(pos, k=SIZES, folds=5)
    selected = store.select(pos, method="bd", k=10)
    elsewhere = store.path != default_path()
    return {
        "sample": True,
        "store": str(store.path) if elsewhere else None,
        "dataset": built,
        "sweep": swept.summary,
        "features": selected["features"],
    }


def _is_ours(store: Store, name: str) -> bool:
    entries = store.manifest().entries
    inputs = entries[name].inputs if entries[name].kind == "pos" else [name]
    return all(source in entries and entries[source].params.get("sample") for source in inputs)
