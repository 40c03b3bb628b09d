"""What the chunker and the tagger share: from a corpus to a dataset."""

from dataclasses import replace

import polars as pl

from fsel.features import templates, windows
from fsel.features.attributes import SEVERAL, SINGLE
from fsel.runtime.errors import FselError
from fsel.spec.dataset import Dataset
from fsel.spec.recipes import SequenceRecipe
from fsel.spec.results.ingested import Built
from fsel.store import datasets
from fsel.store.catalog import Catalog, check_name
from fsel.store.manifest import Entry


def read_corpus(store: Catalog, name: str, corpus: str | None) -> tuple[str, Entry, pl.DataFrame]:
    check_name(store.manifest(), name, "dataset")
    corpus = store.source_with(["tokens"], corpus, "--corpus", "fsel ingest conll PATH")
    entry = store.entry(corpus)
    return (
        corpus,
        entry,
        datasets.read_table(store, corpus, entry, "tokens").sort("sentence", "position"),
    )


def require(tokens: pl.DataFrame, column: str, corpus: str, what: str) -> None:
    if column not in tokens or tokens[column].null_count():
        raise FselError(
            f"Not every token of {corpus!r} has {what}. See `fsel ingest conll --help`."
        )


def save(
    store: Catalog,
    name: str,
    source: tuple[str, Entry],
    tokens: pl.DataFrame,
    recipe: SequenceRecipe,
) -> Built:
    """Only features that the training rows have get a column."""
    training = (tokens["split"] != "test").to_numpy()
    if not training.any():
        raise FselError(f"{source[0]!r} has only a test split. Ingest a train split too.")
    parsed = templates.parse(recipe.templates)
    x, names = windows.build(tokens, parsed, training, max(recipe.min_count, 1))
    present = {
        c for c in windows.COLUMNS[:-1] if c in tokens and tokens[c].null_count() < len(tokens)
    }
    recipe = replace(recipe, needs=sorted(present & _columns_used(parsed)))
    instances = tokens.select("split", "sentence", "position", "label", name="form")
    return datasets.save(
        store, name, Dataset(x, instances, names.to_frame(), recipe), dict([source])
    )


def _columns_used(parsed: list[templates.Template]) -> set[str]:
    used = {attribute for template in parsed for attribute in template.attributes}
    return {
        c for a in used for c in (SINGLE[a].meta.root_names() if a in SINGLE else SEVERAL[a][0])
    }
