"""Tokens and templates to a matrix, on integer ids throughout.

Sentences are padded and laid end to end. Templates that differ only by a shift share one *layer*:
an id at each place of that layout, and for each id its values. Templates and values are taken in
name order, so each row's columns come out rising.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np
import polars as pl
import scipy.sparse as sp

from fsel.features.attributes import SEVERAL, columns_of, single
from fsel.features.templates import Template
from fsel.linguistics import grams
from fsel.linguistics.chunks import sentence_starts
from fsel.runtime.jit import kernel
from fsel.runtime.parallel import cores, map_jobs
from fsel.spec.dataset import check_size, matrix

BEFORE, AFTER = "<S>", "</S>"
_INDEX = "[index]"  # no column of a corpus has brackets in its name


@dataclass(frozen=True)
class _Layer:
    ids: np.ndarray  # at each place of the padded layout
    values: sp.csr_array  # (ids, values)
    names: pl.Series  # of the values, rising


class _Layout:
    def __init__(self, tokens: pl.DataFrame, radius: int) -> None:
        self.tokens = tokens
        starts = sentence_starts(tokens["sentence"].to_numpy())
        sentences = np.cumsum(starts)
        self.places = (np.arange(len(tokens)) + radius * (2 * sentences - 1)).astype(np.int32)
        self.size = len(tokens) + 2 * radius * int(starts.sum())
        self.before = (self.places[starts, None] - np.arange(1, radius + 1)).ravel()
        self.layer, self._types = cache(self._layer), cache(self._distinct)

    def _distinct(self, columns: tuple[str, ...]) -> tuple[pl.DataFrame, np.ndarray]:
        """The distinct rows of some columns, and each token's place among them."""
        absent = [pl.lit(None, pl.String).alias(x) for x in columns if x not in self.tokens]
        values = self.tokens.with_columns(absent).select(columns)
        types = values.unique().with_row_index(_INDEX)
        found = values.join(types, columns, "left", nulls_equal=True, maintain_order="left")
        return types.drop(_INDEX), found[_INDEX].to_numpy()

    def _padded(self, ids: np.ndarray, before: int, after: int) -> np.ndarray:
        padded = np.full(self.size, after, np.int32)
        padded[self.before], padded[self.places] = before, ids
        return padded

    def _layer(self, attributes: tuple[str, ...], shifts: tuple[int, ...]) -> _Layer:
        if len(attributes) > 1:
            parts = [self.layer((attribute,), (0,)) for attribute in attributes]
            found = grams.distinct([np.roll(p.ids, -s) for p, s in zip(parts, shifts, strict=True)])
            names = grams.joined([part.names for part in parts], found.members, " ")
            return _Layer(found.inverse, _identity(len(names)), names)
        types, ids = self._types(columns_of(attributes[0]))
        if attributes[0] not in SEVERAL:
            texts = _spaceless(types.select(single(attributes[0])).to_series().fill_null("_"))
            names, ranks = grams.in_name_order(pl.concat([texts, pl.Series([BEFORE, AFTER])]))
            return _Layer(self._padded(ranks[ids], *ranks[-2:]), _identity(len(names)), names)
        _, split = SEVERAL[attributes[0]]
        lists = [split(*row) for row in types.iter_rows()]
        names, ranks = grams.in_name_order(
            _spaceless(pl.Series([x for some in lists for x in some], dtype=pl.String))
        )
        owners = np.repeat(np.arange(len(lists)), list(map(len, lists)))
        values = sp.csr_array(
            (np.ones(len(ranks), bool), (owners, ranks)), (len(lists) + 1, len(names))
        )
        return _Layer(self._padded(ids, len(lists), len(lists)), values, names)


def build(
    tokens: pl.DataFrame,
    templates: list[Template],
    counted: np.ndarray | None = None,
    least: int = 1,
    known: pl.Series | None = None,
) -> tuple[sp.csr_array, pl.Series]:
    """The matrix and its columns' names.

    A feature gets a column if `least` of the rows `counted` have it; or if it is among `known`,
    a model's sorted names, which are then the columns.
    """
    layout = _Layout(tokens, max((abs(o) for t in templates for o in t.offsets), default=0))
    places = layout.places if counted is None else layout.places[counted]
    layers, columns, names, width = [], [], [], 0
    for template in templates:
        head, first = f"{template}=", template.offsets[0]
        if known is not None:
            start, end = known.search_sorted(pl.Series([head, f"{template}>"]))  # ">" follows "="
            if start == end:
                continue
        layer = layout.layer(template.attributes, tuple(o - first for o in template.offsets))
        if known is None:
            times = (
                np.bincount(layer.ids[places + first], minlength=layer.values.shape[0])
                @ layer.values
            )
            kept = times >= least
            columns.append(np.where(kept, width + np.cumsum(kept) - 1, -1))
            names.append((head + layer.names.filter(kept)).alias("name"))
            width += len(names[-1])
        else:
            wanted = known[start:end].str.strip_prefix(head)
            found = layer.names.replace_strict(
                wanted, np.arange(start, end), default=-1, return_dtype=pl.Int32
            )
            columns.append(found.to_numpy())
        layers.append((layer, first))
    every = pl.concat(names) if known is None else known
    return _assemble(layout.places, layers, columns, len(every)), every


def _assemble(
    places: np.ndarray, layers: list[tuple[_Layer, int]], columns: list[np.ndarray], width: int
) -> sp.csr_array:
    """Give each template a table from id to columns, and copy from those tables row by row."""
    if not layers:
        return matrix(np.zeros(len(places) + 1), np.empty(0), width)
    distinct = list({id(layer): layer for layer, _ in layers}.values())
    numbers = {id(layer): n for n, layer in enumerate(distinct)}
    plan, pointers, targets, at, cells = [], [], [], 0, 0
    for (layer, shift), column_of in zip(layers, columns, strict=True):
        mapped = column_of[layer.values.indices]
        pointers.append(cells + np.append(0, np.cumsum(mapped >= 0))[layer.values.indptr])
        targets.append(mapped[mapped >= 0])
        plan.append((numbers[id(layer)], shift, at))
        at, cells = at + len(pointers[-1]), cells + len(targets[-1])
    ids = np.stack([layer.ids for layer in distinct], axis=1)
    tables = (
        ids,
        np.array(plan),
        *(np.concatenate(x).astype(np.int32) for x in (pointers, targets)),
    )
    shares = np.array_split(np.arange(len(places)), cores())
    lengths = np.zeros(len(places) + 1, np.int64)

    def fill(indptr: np.ndarray, out: np.ndarray) -> None:
        map_jobs(_rows, [(rows, places, *tables, indptr, lengths, out) for rows in shares])

    fill(np.zeros(0, np.int64), np.empty(0, np.int32))
    indptr = np.cumsum(lengths)
    check_size(indptr[-1], width, "Use a smaller radius or fewer templates.")
    fill(indptr, indices := np.empty(indptr[-1], np.int32))
    return matrix(indptr, indices, width)


@kernel
def _rows(
    rows: np.ndarray,
    places: np.ndarray,
    ids: np.ndarray,
    plan: np.ndarray,
    pointers: np.ndarray,
    targets: np.ndarray,
    indptr: np.ndarray,
    lengths: np.ndarray,
    out: np.ndarray,
) -> None:
    """Count each row's cells; and, once `indptr` is known, write them."""
    for row in rows:
        n = 0
        for t in range(len(plan)):
            entry = np.uint64(plan[t, 2] + ids[np.uint64(places[row] + plan[t, 1]), plan[t, 0]])
            start, end = pointers[entry], pointers[entry + np.uint64(1)]
            if len(indptr):
                for step in range(end - start):
                    out[np.uint64(indptr[row] + n + step)] = targets[np.uint64(start + step)]
            n += end - start
        lengths[row + 1] = n


def _identity(size: int) -> sp.csr_array:
    return sp.eye_array(size, dtype=bool, format="csr")


def _spaceless(texts: pl.Series) -> pl.Series:
    """A space parts a conjunction's values, so one inside a value becomes a no-break space."""
    return texts.str.replace_all(r"[\x00- ]", "\xa0")
