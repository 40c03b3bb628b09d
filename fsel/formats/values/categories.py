"""Columns of categories as features such as `Outlook=Sunny`."""

from collections.abc import Collection, Mapping, Sequence
from functools import partial
from itertools import groupby
from typing import NamedTuple

import numpy as np
import polars as pl

from fsel.formats.values.cells import map_batches
from fsel.io.spelling import are_answers, lookalikes, merged_spellings
from fsel.linguistics import grams
from fsel.runtime.progress import log

MISSING = "?"


class Categories(NamedTuple):
    """Some of the columns."""

    features: pl.DataFrame  # `name` and `attribute`; merged spellings repeat a name
    places: np.ndarray  # a row for each column: which of the features each cell is
    lookalikes: list[tuple[str, str, str]]  # a column, and two of its values that stay apart


def read_categories(
    names: Sequence[str],
    columns: Sequence[pl.Series],
    known: Mapping[str, Collection[str]],
    exact: bool,
) -> list[Categories]:
    """`known` has each column's earlier values. Unless `exact`, new ones take their spelling."""
    batches = map_batches(partial(_read, names, known, exact), columns)
    if pairs := [pair for batch in batches for pair in batch.lookalikes]:
        column, value, other = pairs[0]
        log.warning(
            "In %r, %.40r is kept apart from %.40r%s. To read such spellings as one category, "
            "ingest the table with --merge-spellings.",
            column,
            value,
            other,
            f" ({len(pairs):,} such pairs in all)" if pairs[1:] else "",
        )
    return batches


def spellings(
    column: str, counts: Mapping[str, int], known: Collection[str], exact: bool
) -> Mapping[str, str]:
    """The values of a column that are to be spelt otherwise."""
    if exact and not are_answers([*counts, *known]):
        return {}
    return merged_spellings(counts, f"the {column!r} value", known)


def as_known(text: str, known: Collection[str]) -> str:
    """A value from Python, as the training table had it. A file's cells are trimmed, and a frame
    turns whole numbers into floats where one is missing."""
    trimmed = text.strip()
    forms = (text, trimmed, trimmed.removesuffix(".0"), f"{trimmed}.0")
    return next((form for form in forms if form in known), text)


def _read(
    names: Sequence[str],
    known: Mapping[str, Collection[str]],
    exact: bool,
    cells: pl.Series,
    places: range,
) -> Categories:
    cells = cells.replace("", MISSING) if (cells == "").any() else cells
    vocabulary, ids = grams.in_name_order(cells)
    owners = np.repeat(np.arange(len(places), dtype=np.int32), len(cells) // len(places))
    (owner, value), counts, inverse = grams.distinct([owners, ids])
    found = zip(owner.tolist(), vocabulary.gather(value).to_list(), counts.tolist(), strict=True)
    features, apart = [], []
    for place, group in groupby(found, key=lambda each: each[0]):
        column, own = names[places[place]], {text: count for _, text, count in group}
        earlier = known.get(column, ())
        if changes := spellings(column, own, earlier, exact):
            features += [(f"{column}={changes[text]}", column) for text in own]
        else:
            features += [(f"{column}={text}", column) for text in own]
            apart += [(column, *pair) for pair in lookalikes(own, earlier)]
    frame = pl.DataFrame(features, {"name": pl.String, "attribute": pl.String}, orient="row")
    return Categories(frame, inverse.reshape(len(places), -1), apart)
