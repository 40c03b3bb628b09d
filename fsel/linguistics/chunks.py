"""Chunk labels in any scheme (BIO, IOB1, IOE, BIOES, BILOU, BIE1), and the chunks they mark."""

import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

OUTSIDE, BEGIN, INSIDE, END, SINGLE = range(5)
_PLACES = {"B": BEGIN, "I": INSIDE, "M": INSIDE, "E": END, "L": END}
_PLACES |= dict.fromkeys("1SU", SINGLE)
_LABEL = re.compile(r"([BIMELSU1])(?:[-_](.+))?", re.I)
NP_KINDS = ("N_1", "N_2+")  # HunTag's two kinds of NP


class Chunks(NamedTuple):
    first: np.ndarray
    last: np.ndarray
    kind: np.ndarray

    def among(self, kinds: Sequence[int]) -> "Chunks":
        return Chunks(*(column[np.isin(self.kind, kinds)] for column in self))


def parse(label: str) -> tuple[int, str] | None:
    """`B-NP` as (BEGIN, "NP"); None if it is no chunk label."""
    if label in ("O", "o"):
        return OUTSIDE, ""
    found = _LABEL.fullmatch(label)
    return (_PLACES[found[1].upper()], found[2] or "") if found else None


def standard(label: str, kinds: Collection[str] = ()) -> str:
    """`b_np` as `B-NP`; and as `O`, if `kinds` are given and its kind is not one of them."""
    place, kind = parse(label) or (OUTSIDE, "")
    if place == OUTSIDE or (kinds and kind.upper() not in kinds):
        return "O"
    return f"{label[0]}-{kind}".upper().removesuffix("-")


def letters(labels: Sequence[str]) -> str:
    """How these labels write a chunk's first, inner, last and only token: BIIB for BIO."""
    used = {found[0]: label[0] for label in labels if (found := parse(label))}
    if END not in used and SINGLE not in used:
        return "BIIB"
    if BEGIN not in used and SINGLE not in used:
        return "IIEE"
    return "B" + used.get(INSIDE, "I") + used.get(END, "E") + used.get(SINGLE, "S")


class ChunkLabels:
    """A list of labels, each as a place in a chunk and a kind of chunk."""

    def __init__(self, labels: Sequence[str], merge_np_kinds: bool = False) -> None:
        parsed = [parse(label) or (OUTSIDE, "") for label in labels]
        names = ["NP" if merge_np_kinds and kind in NP_KINDS else kind for _, kind in parsed]
        self.places = np.array([place for place, _ in parsed], np.int8)
        self.kinds = sorted({n for n, place in zip(names, self.places, strict=True) if place})
        self.kind_of = np.array(
            [self.kinds.index(n) if p else -1 for n, p in zip(names, self.places, strict=True)]
        )

    def chunks(self, codes: np.ndarray, starts: np.ndarray) -> Chunks:
        """The chunks in a run of label codes, where `starts` marks each sentence's first token.

        As in conlleval, an I or E that continues nothing opens a chunk.
        """
        places, kinds = self.places[codes], self.kind_of[codes]
        inside = places != OUTSIDE
        joined = np.zeros(len(codes) + 1, bool)  # token i goes on with the chunk of token i - 1
        joined[1:-1] = (
            np.isin(places[:-1], (BEGIN, INSIDE))
            & np.isin(places[1:], (INSIDE, END))
            & (kinds[:-1] == kinds[1:])
            & ~starts[1:]
        )
        first = np.flatnonzero(inside & ~joined[:-1])
        return Chunks(first, np.flatnonzero(inside & ~joined[1:]), kinds[first])

    def allowed(self) -> np.ndarray:
        """Which label may follow which in a well-formed chunking. The last index is a boundary."""
        places, kinds = np.append(self.places, OUTSIDE), np.append(self.kind_of, -1)
        is_open, continues = np.isin(places, (BEGIN, INSIDE)), np.isin(places, (INSIDE, END))
        allowed = np.where(continues, is_open[:, None] & (kinds[:, None] == kinds), True)
        if np.isin(places, (END, SINGLE)).any():  # chunks are closed explicitly
            allowed &= continues | ~is_open[:, None]
        return allowed


def matched(gold: Chunks, predicted: Chunks) -> np.ndarray:
    """Which predicted chunks are gold ones, exactly."""
    if not len(gold.first):
        return np.zeros(len(predicted.first), bool)
    at = np.minimum(np.searchsorted(gold.first, predicted.first), len(gold.first) - 1)
    return np.logical_and.reduce([a[at] == b for a, b in zip(gold, predicted, strict=True)])


def sentence_starts(sentences: np.ndarray) -> np.ndarray:
    return np.diff(sentences.astype(np.int64), prepend=-1) != 0


def labelled(found: Chunks, kinds: list[str], length: int, letters: str) -> pl.Series:
    """A label for each token. `letters` are those of a first, inner, last and only token."""
    change = np.zeros(length + 1, np.int64)
    change[found.first] += found.kind + 1
    change[found.last + 1] -= found.kind + 1
    kind, place = np.cumsum(change[:-1]), np.ones(length, np.int64)
    place[found.first], place[found.last] = 0, 2
    place[found.first[found.first == found.last]] = 3
    names = ["O"] * 4 + [f"{letter}-{name}".rstrip("-") for name in kinds for letter in letters]
    return pl.Series(names).gather(4 * kind + place)
