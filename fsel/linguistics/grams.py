"""Distinct tuples of integer ids: the one step behind n-grams, windows and conjunctions."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import polars as pl


class Distinct(NamedTuple):
    members: list[np.ndarray]  # the tuples in rising order, one array per place
    counts: np.ndarray
    inverse: np.ndarray  # for each input tuple its place; empty unless asked for


def distinct(columns: Sequence[np.ndarray], inverse: bool = True) -> Distinct:
    """Tuples are packed into 64 bits. Where they would not fit, the first part is ranked first."""
    bits = [max(int(column.max(initial=0)).bit_length(), 1) for column in columns]
    if sum(bits) > 63:
        head = distinct(columns[:-1])
        joined = distinct([head.inverse, columns[-1]], inverse)
        members = [member[joined.members[0]] for member in head.members]
        return joined._replace(members=[*members, joined.members[1]])
    values, counts, places = _unique(packed(columns, bits), sum(bits), inverse)
    members = []
    for width in reversed(bits):
        members.insert(0, (values & ((1 << width) - 1)).astype(np.int32))
        values = values >> width
    return Distinct(members, counts, places)


def packed(columns: Sequence[np.ndarray], bits: Sequence[int]) -> np.ndarray:
    """Each tuple as one integer, in which each place takes so many `bits`."""
    keys = columns[0].astype(np.int64)
    for column, width in zip(columns[1:], bits[1:], strict=True):
        keys <<= width
        keys |= column
    return keys


def _unique(
    keys: np.ndarray, bits: int, inverse: bool
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """`np.unique`, but a plain sort is several times faster than its argsort."""
    n, places = len(keys), np.empty(len(keys) * inverse, np.int32)
    spare = max(n - 1, 0).bit_length()
    if 1 << bits <= n:
        counts = np.bincount(keys)
        values = np.flatnonzero(counts)
        return (
            values,
            counts[values],
            (np.cumsum(counts > 0, dtype=np.int32) - 1)[keys[: len(places)]],
        )
    if inverse and bits + spare > 63:
        values, where, counts = np.unique(keys, return_inverse=True, return_counts=True)
        return values, counts, where.astype(np.int32)
    if inverse:  # each key carries its position through the sort
        keys <<= spare
        keys |= np.arange(n)
    keys.sort()
    if inverse:
        origins, keys = keys & ((1 << spare) - 1), keys >> spare
    is_new = np.ones(n, bool)
    np.not_equal(keys[1:], keys[:-1], out=is_new[1:])
    if inverse:
        places[origins] = np.cumsum(is_new, dtype=np.int32) - 1
    firsts = np.flatnonzero(is_new)
    return keys[firsts], np.diff(firsts, append=n), places


def coded(texts: pl.Series) -> tuple[pl.Series, np.ndarray]:
    """The distinct `texts` as they first come, null included, and the place of each given one."""
    rows = texts.to_frame("text").with_row_index()
    firsts = rows.select(pl.col.index.first().over("text")).to_series()
    is_first = firsts == rows["index"]
    return texts.filter(is_first), (is_first.cum_sum() - 1).gather(firsts).to_numpy()


def in_name_order(names: pl.Series) -> tuple[pl.Series, np.ndarray]:
    """The distinct `names`, sorted, and the place of each given name among them."""
    vocabulary = names.unique().sort()
    places = names.replace_strict(vocabulary, np.arange(len(vocabulary)), return_dtype=pl.Int32)
    return vocabulary, places.to_numpy() if len(names) else np.empty(0, np.int32)


def joined(vocabularies: Sequence[pl.Series], members: Sequence[np.ndarray], gap: str) -> pl.Series:
    """The tuples as text."""
    parts = [pl.lit(words.gather(ids)) for words, ids in zip(vocabularies, members, strict=True)]
    return pl.select(pl.concat_str(parts, separator=gap)).to_series()
