"""Tokens and templates to a matrix, on integer ids throughout.

Sentences are padded and laid end to end. Templates that differ only by a shift share one *layer*:
an id at each place of that layout, and for each id its values. Attributes of the same columns
share their ids. Templates and values are taken in name order, so each row's columns come out rising.
"""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import polars as pl
import scipy.sparse as sp

from fsel.features.attributes import SEVERAL, columns_of, single
from fsel.features.key_table import places_among
from fsel.features.templates import Template
from fsel.features.window_rows import Lookup, Rows
from fsel.linguistics import grams
from fsel.linguistics.chunks import sentence_starts
from fsel.runtime.parallel import map_jobs

BEFORE, AFTER = "<S>", "</S>"
MANY_TOKENS = 30_000  # from here on, a text has more values of a conjunction than a model has

_Key = tuple[tuple[str, ...], tuple[int, ...]]  # a template's attributes, and shifts from the first


class _Known(NamedTuple):
    """A template's features in a model."""

    first: int  # the column of the first
    values: pl.Series


@dataclass(frozen=True)
class _Layer:
    ids: np.ndarray  # at each place of the padded layout
    names: pl.Series  # of the values; rising, unless they are a model's
    values: np.ndarray | sp.csr_array  # each id's one value; or (ids, values), if it has several

    @cached_property
    def value_ids(self) -> np.ndarray:
        """The one value at each place."""
        return self.values.take(self.ids)

    def counts(self, places: np.ndarray) -> np.ndarray:
        """How many of these places have each value."""
        by_id = np.bincount(self.ids.take(places), minlength=self.values.shape[0])
        if isinstance(self.values, np.ndarray):
            return np.bincount(self.values, by_id, len(self.names))
        return by_id @ self.values


class _Layout:
    def __init__(self, tokens: pl.DataFrame, radius: int) -> None:
        self.tokens = tokens
        starts = sentence_starts(tokens["sentence"].to_numpy())
        sentences = np.cumsum(starts)
        self.places = (np.arange(len(tokens)) + radius * (2 * sentences - 1)).astype(np.int32)
        self.size = len(tokens) + 2 * radius * int(starts.sum())
        self.before = (self.places[starts, None] - np.arange(1, radius + 1)).ravel()

    def layers(
        self, keys: Collection[_Key], wanted: Mapping[_Key, pl.Series]
    ) -> dict[_Key, _Layer]:
        """Each stage needs the one before, and its parts are made side by side.

        Of a conjunction that is in `wanted`, only those values are looked for.
        """
        attributes = list(dict.fromkeys(name for names, _ in keys for name in names))
        types = _for_each(self._distinct, list(dict.fromkeys(map(columns_of, attributes))))
        alone = _for_each(lambda name: _layer(name, *types[columns_of(name)]), attributes)
        return _for_each(
            lambda key: _joined([alone[name] for name in key[0]], key[1], wanted.get(key)),
            list(keys),
        )

    def _distinct(self, columns: tuple[str, ...]) -> tuple[pl.DataFrame, np.ndarray]:
        """The distinct rows of some columns, and an id at each place.

        The two ids after those of the rows stand before and after a sentence.
        """
        absent = [pl.lit(None, pl.String).alias(x) for x in columns if x not in self.tokens]
        cells = self.tokens.with_columns(absent).select(columns).cast(pl.String)
        texts, codes = zip(*map(grams.coded, cells), strict=True)
        ids = codes[0]
        if len(columns) > 1:
            members, _, ids = grams.distinct(codes)
            texts = tuple(map(pl.Series.gather, texts, members, strict=True))
        padded = np.full(self.size, len(texts[0]) + 1, np.int32)
        padded[self.before], padded[self.places] = len(texts[0]), ids
        return pl.DataFrame(dict(zip(columns, texts, strict=True))), padded


def _layer(attribute: str, types: pl.DataFrame, ids: np.ndarray) -> _Layer:
    if attribute not in SEVERAL:
        texts = _spaceless(types.select(single(attribute)).to_series().fill_null("_"))
        return _Layer(ids, *grams.in_name_order(pl.concat([texts, pl.Series([BEFORE, AFTER])])))
    _, split = SEVERAL[attribute]
    lists = split(types)
    names, ranks = grams.in_name_order(_spaceless(lists.explode(empty_as_null=False)))
    owners = np.repeat(np.arange(len(lists)), lists.list.len().to_numpy())
    shape = (len(lists) + 2, len(names))
    return _Layer(ids, names, sp.csr_array((np.ones(len(ranks), bool), (owners, ranks)), shape))


def _joined(parts: list[_Layer], shifts: tuple[int, ...], wanted: pl.Series | None) -> _Layer:
    if len(parts) == 1:
        return parts[0]
    columns = [
        np.roll(part.value_ids, -shift) if shift else part.value_ids
        for part, shift in zip(parts, shifts, strict=True)
    ]
    bits = [len(part.names).bit_length() for part in parts]
    if wanted is None or sum(bits) > 63:
        members, _, ids = grams.distinct(columns)
        names = grams.joined([part.names for part in parts], members, " ")
    else:
        names, members = _possible(wanted, parts)
        ids = places_among(grams.packed(columns, bits), grams.packed(members, bits))
        names = names.extend_constant("", 1)  # for all the others; no conjunction is called so
    return _Layer(ids, names, np.arange(len(names)))


def _possible(names: pl.Series, parts: list[_Layer]) -> tuple[pl.Series, list[np.ndarray]]:
    """Those of a conjunction's values whose parts all occur, and the ids of those parts."""
    pieces = names.str.splitn(" ", len(parts)).struct.unnest()
    ids = np.array([_places(x, part.names) for x, part in zip(pieces, parts, strict=True)])
    occurs = (ids >= 0).all(axis=0)
    return names.filter(occurs), list(ids[:, occurs])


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
    owned = {} if known is None else _by_template(templates, known)
    if known is not None:
        templates = list(owned)
    by_key = layout.layers(dict.fromkeys(map(_key, templates)), _wanted(owned, len(tokens)))
    layers = [by_key[_key(template)] for template in templates]
    pairs = list(zip(templates, layers, strict=True))
    if known is None:
        places = layout.places if counted is None else layout.places[counted]
        columns, known = _frequent(pairs, places, least)
    else:
        columns = map_jobs(_among, [(layer, owned[template]) for template, layer in pairs])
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


def _by_template(templates: list[Template], known: pl.Series) -> dict[Template, _Known]:
    """The features among the sorted names, of each template that has any."""
    limits = [f"{template}{sign}" for template in templates for sign in "=>"]  # > follows =
    spans = known.search_sorted(pl.Series(limits, dtype=pl.String)).to_numpy().reshape(-1, 2)
    return {
        template: _Known(first, known[first:end].str.strip_prefix(f"{template}="))
        for template, (first, end) in zip(templates, spans.tolist(), strict=True)
        if first < end
    }


def _wanted(owned: Mapping[Template, _Known], tokens: int) -> dict[_Key, pl.Series]:
    """The known values of each conjunction, where they are less work than the text's own."""
    by_key: dict[_Key, list[pl.Series]] = {}
    for template, known in owned.items():
        if len(template.attributes) > 1 and tokens >= MANY_TOKENS:
            by_key.setdefault(_key(template), []).append(known.values)
    return {key: pl.concat(values).unique() for key, values in by_key.items()}


def _among(layer: _Layer, known: _Known) -> np.ndarray:
    """Each value's column, or -1."""
    places = _places(layer.names, known.values)
    return np.where(places < 0, -1, places + known.first)


def _places(texts: pl.Series, among: pl.Series) -> np.ndarray:
    places = np.arange(len(among))
    return texts.replace_strict(among, places, default=-1, return_dtype=pl.Int32).to_numpy()


def _spaceless(texts: pl.Series) -> pl.Series:
    """A space parts a conjunction's values, so one inside a value becomes a no-break space."""
    return texts.str.replace_all(r"[\x00- ]", "\xa0")
