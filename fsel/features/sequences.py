"""What the chunker and the tagger share: from a corpus to a dataset, and a model on a file."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import polars as pl
import scipy.sparse as sp

from fsel import chunks
from fsel.dataset import Dataset
from fsel.errors import FselError, InputError
from fsel.features import templates, windows
from fsel.features.attributes import SEVERAL, SINGLE
from fsel.ingest.columns import Columns, read_columns
from fsel.ingest.inputs import Input, Paths, expand
from fsel.ingest.sources import Tally
from fsel.ingest.tagsets import with_morphology
from fsel.models.file import Model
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
    recipe: dict[str, Any],
) -> dict[str, Any]:
    """Only features that the training rows have get a column."""
    training = (tokens["split"] != "test").to_numpy()
    if not training.any():
        raise FselError(f"{source[0]!r} has only a test split. Ingest a train split too.")
    parsed = templates.parse(recipe["templates"])
    x, names = windows.build(tokens, parsed, training, max(recipe["min_count"], 1))
    present = {
        c for c in windows.COLUMNS[:-1] if c in tokens and tokens[c].null_count() < len(tokens)
    }
    recipe["needs"] = sorted(present & _columns_used(parsed))
    instances = tokens.select("split", "sentence", "position", "label", name="form")
    return datasets.save(
        store, name, Dataset(x, instances, names.to_frame(), recipe), dict([source])
    )


def _columns_used(parsed: list[templates.Template]) -> set[str]:
    used = {attribute for template in parsed for attribute in template.attributes}
    return {
        c for a in used for c in (SINGLE[a].meta.root_names() if a in SINGLE else SEVERAL[a][0])
    }


def tag_files(model: Model, inputs: Paths, encoding: str, roles: Sequence[str]) -> pl.DataFrame:
    """One row per line of the input: its token's `name` and `label`, and the `line` with it added."""
    frames = []
    for source in expand(inputs, encoding):
        columns, tokens = read_tokens(model, source, roles)
        tagged = tokens.select("line", "sentence", name="form", label=_labels(model, tokens))
        lines = columns.lines.to_frame().with_columns(line=pl.int_range(1, pl.len() + 1))
        lines = lines.join(tagged, "line", "left", maintain_order="left")
        added = (
            pl.when(pl.col.line == (columns.header or 0))
            .then(pl.lit("predicted"))
            .otherwise("label")
        )
        extended = (
            pl.col.text.str.strip_chars_end(f" \t{columns.separator}") + columns.separator + added
        )
        frames.append(lines.select("sentence", "name", "label", line=pl.coalesce(extended, "text")))
        frames.append(pl.DataFrame({"line": [""]}))
    return pl.concat(frames[:-1], how="diagonal")


def read_tokens(model: Model, source: Input, roles: Sequence[str]) -> tuple[Columns, pl.DataFrame]:
    columns = read_columns(source, Tally())
    tokens = with_morphology(columns.tokens(roles))
    # A few lines of a Szeged file may show no sign of their tag set; the tags alone then serve.
    missing = set(model.recipe["needs"]) - {*tokens.columns, "kr", "feats"}
    if missing and len(tokens):
        raise InputError(source, None, f"the model needs a {min(missing)} column. See --columns.")
    return columns, tokens


def cells_of(model: Model, tokens: pl.DataFrame) -> sp.csr_array:
    """The model's features of new tokens, but for the history."""
    parsed = [t for t in templates.parse(model.recipe["templates"]) if "label" not in t.attributes]
    return windows.build(tokens, parsed, known=pl.Series(model.names, dtype=pl.String))[0]


def _labels(model: Model, tokens: pl.DataFrame) -> pl.Series:
    if not len(tokens):
        return pl.Series([], dtype=pl.String)
    starts = chunks.sentence_starts(tokens["sentence"].to_numpy())
    codes = model.classifier.decode(cells_of(model, tokens), starts)
    if model.recipe["sequence"] == "tag":
        return pl.Series(model.classes).gather(codes)
    scheme = chunks.Scheme(model.classes, merge_np_kinds=model.recipe["merge_np_kinds"])
    return labelled(scheme.chunks(codes, starts), scheme.kinds, len(codes), model.recipe["letters"])


def labelled(found: chunks.Chunks, kinds: list[str], length: int, letters: str) -> pl.Series:
    """A label for each token. `letters` are those of a first, inner, last and only token."""
    change = np.zeros(length + 1, np.int64)
    change[found.first] += found.kind + 1
    change[found.last + 1] -= found.kind + 1
    kind, place = np.cumsum(change[:-1]), np.ones(length, np.int64)
    place[found.first], place[found.last] = 0, 2
    place[found.first[found.first == found.last]] = 3
    names = ["O"] * 4 + [f"{letter}-{name}".rstrip("-") for name in kinds for letter in letters]
    return pl.Series(names).gather(4 * kind + place)
