"""Tokens and templates to a matrix, on integer ids throughout.

Sentences are padded and laid end to end. Templates that differ only by a shift share one *layer*:
an id at each place of that layout, and for each id its values. Templates and values are taken in
name order, so each row's columns come out rising.
"""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl
import scipy.sparse as sp

from fsel.features.attributes import SEVERAL, columns_of, single
from fsel.features.templates import Template
from fsel.features.window_rows import Lookup, Rows
from fsel.linguistics import grams
from fsel.linguistics.chunks import sentence_starts
from fsel.runtime.parallel import map_jobs

BEFORE, AFTER = "<S>", "</S>"
_INDEX = "[index]"  # no column of a corpus has brackets in its name


_Key = tuple[tuple[str, ...], tuple[int, ...]]  # a template's attributes, and shifts from the first


@dataclass(frozen=True)
class _Layer:
    ids: np.ndarray  # at each place of the padded layout
    names: pl.Series  # of the values, rising
    values: sp.csr_array | None = None  # (ids, values); None where each id is its one value

    def counts(self, places: np.ndarray) -> np.ndarray:
        """How many of these places have each value."""
        if self.values is None:
            return np.bincount(self.ids[places], minlength=len(self.names))
        return np.bincount(self.ids[places], minlength=self.values.shape[0]) @ self.values


class _Layout:
    def __init__(self, tokens: pl.DataFrame, radius: int) -> None:
        self.tokens = tokens
        starts = sentence_starts(tokens["sentence"].to_numpy())
        sentences = np.cumsum(starts)
        self.places = (np.arange(len(tokens)) + radius * (2 * sentences - 1)).astype(np.int32)
        self.size = len(tokens) + 2 * radius * int(starts.sum())
        self.before = (self.places[starts, None] - np.arange(1, radius + 1)).ravel()

    def layers(self, keys: Collection[_Key]) -> dict[_Key, _Layer]:
        """Each stage needs the one before, and its parts are made side by side."""
        attributes = list(dict.fromkeys(name for names, _ in keys for name in names))
        types = _for_each(self._distinct, list(dict.fromkeys(map(columns_of, attributes))))
        alone = _for_each(lambda name: self._layer(name, *types[columns_of(name)]), attributes)
        return _for_each(lambda key: _joined([alone[name] for name in key[0]], key[1]), list(keys))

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

    def _layer(self, attribute: str, types: pl.DataFrame, ids: np.ndarray) -> _Layer:
        if attribute not in SEVERAL:
            texts = _spaceless(types.select(single(attribute)).to_series().fill_null("_"))
            names, ranks = grams.in_name_order(pl.concat([texts, pl.Series([BEFORE, AFTER])]))
            return _Layer(self._padded(ranks.take(ids), *ranks[-2:]), names)
        _, split = SEVERAL[attribute]
        lists = [split(*row) for row in types.iter_rows()]
        names, ranks = grams.in_name_order(
            _spaceless(pl.Series([x for some in lists for x in some], dtype=pl.String))
        )
        owners = np.repeat(np.arange(len(lists)), list(map(len, lists)))
        values = sp.csr_array(
            (np.ones(len(ranks), bool), (owners, ranks)), (len(lists) + 1, len(names))
        )
        return _Layer(self._padded(ids, len(lists), len(lists)), names, values)


def _joined(parts: list[_Layer], shifts: tuple[int, ...]) -> _Layer:
    if len(parts) == 1:
        return parts[0]
    found = grams.distinct([np.roll(p.ids, -s) for p, s in zip(parts, shifts, strict=True)])
    return _Layer(found.inverse, grams.joined([part.names for part in parts], found.members, " "))


def _for_each(function: Callable[[Any], Any], keys: list[Any]) -> dict[Any, Any]:
    return dict(zip(keys, map_jobs(function, [(key,) for key in keys]), strict=True))


def _key(template: Template) -> _Key:
    return template.attributes, tuple(offset - template.offsets[0] for offset in template.offsets)


def build(
    tokens: pl.DataFrame,
    templates: list[Template],
    counted: np.ndarray | None = None,
    least: int = 1,
    known: pl.Series | None = None,
) -> tuple[sp.csr_array, pl.Series]:
    """The whole matrix of `rows`, and its columns' names."""
    found = rows(tokens, templates, counted, least, known)
    return found.matrix(), found.names


def rows(
    tokens: pl.DataFrame,
    templates: list[Template],
    counted: np.ndarray | None = None,
    least: int = 1,
    known: pl.Series | None = None,
) -> Rows:
    """The tokens' features, from which to take a matrix of some or all of them.

    A feature gets a column if `least` of the rows `counted` have it; or if it is among `known`,
    a model's sorted names, which are then the columns.
    """
    layout = _Layout(tokens, max((abs(o) for t in templates for o in t.offsets), default=0))
    if known is not None:
        templates = [template for template in templates if _span(template, known)]
    by_key = layout.layers(dict.fromkeys(map(_key, templates)))
    layers = [by_key[_key(template)] for template in templates]
    pairs = list(zip(templates, layers, strict=True))
    if known is None:
        places = layout.places if counted is None else layout.places[counted]
        columns, known = _frequent(pairs, places, least)
    else:
        columns = map_jobs(_among, [(*pair, known) for pair in pairs])
    lookups = [
        Lookup(layer.ids, template.offsets[0], layer.values, own)
        for (template, layer), own in zip(pairs, columns, strict=True)
    ]
    return Rows(layout.places, lookups, known)


def _frequent(
    pairs: list[tuple[Template, _Layer]], places: np.ndarray, least: int
) -> tuple[list[np.ndarray], pl.Series]:
    """For each template, each value's column or -1; and the names of all columns."""

    def frequent(template: Template, layer: _Layer) -> tuple[np.ndarray, pl.Series]:
        kept = layer.counts(places + template.offsets[0]) >= least
        return kept, (f"{template}=" + layer.names.filter(kept)).alias("name")

    found, columns, width = map_jobs(frequent, pairs), [], 0
    for kept, names in found:
        columns.append(np.where(kept, width + np.cumsum(kept) - 1, -1))
        width += len(names)
    return columns, pl.concat([names for _, names in found])


def _span(template: Template, known: pl.Series) -> range:
    """Where the template's features are among the sorted names."""
    return range(*known.search_sorted(pl.Series([f"{template}=", f"{template}>"])))  # = then >


def _among(template: Template, layer: _Layer, known: pl.Series) -> np.ndarray:
    """Each value's place among the `known` names, or -1."""
    span = _span(template, known)
    wanted = known[span.start : span.stop].str.strip_prefix(f"{template}=")
    places = np.arange(span.start, span.stop)
    return layer.names.replace_strict(wanted, places, default=-1, return_dtype=pl.Int32).to_numpy()


def _spaceless(texts: pl.Series) -> pl.Series:
    """A space parts a conjunction's values, so one inside a value becomes a no-break space."""
    return texts.str.replace_all(r"[\x00- ]", "\xa0")
