"""Chunk labels in any scheme (BIO, IOB1, IOE, BIOES, BILOU, BIE1), and the chunks they mark."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from fsel.runtime.progress import log

OUTSIDE, BEGIN, INSIDE, END, SINGLE = range(5)
_PLACES = {"B": BEGIN, "I": INSIDE, "M": INSIDE, "E": END, "L": END}
_PLACES |= dict.fromkeys("1SU", SINGLE)
_LABEL = re.compile(r"([BIMELSU1])(?:[-_](.+))?", re.I)
_TYPED = re.compile(r"[A-Za-z1][-_].")
NP_KINDS = ("N_1", "N_2+")  # HunTag's two kinds of NP


class Chunks(NamedTuple):
    first: np.ndarray
    last: np.ndarray
    kind: np.ndarray

    def among(self, kinds: Sequence[int]) -> Chunks:
        return Chunks(*(column[np.isin(self.kind, kinds)] for column in self))


def parse(label: str) -> tuple[int, str] | None:
    """`B-NP` as (BEGIN, "NP"); None if it is no chunk label."""
    if label in ("O", "o"):
        return OUTSIDE, ""
    found = _LABEL.fullmatch(label)
    return (_PLACES[found[1].upper()], found[2] or "") if found else None


def are_labels(column: pl.Series, in_sentences: bool = True, blanks: Collection[str] = ()) -> bool:
    """Whether a column marks chunks. Most of it, not all, so that a slip in it can be reported."""
    if 2 * column.str.contains(r"^(.?|.[-_].+)$").sum() < len(column):  # quickly rules out words
        return False
    counts = {x: n for x, n in column.alias("label").value_counts().iter_rows() if x not in blanks}
    marked = {label: n for label, n in counts.items() if label not in ("O", "o")}
    has_outside, total = len(marked) < len(counts), sum(marked.values())
    if not marked:
        return has_outside and in_sentences
    typed = sum(n for label, n in marked.items() if _TYPED.match(label))
    bare = sum(n for label, n in marked.items() if label.upper() in _PLACES)
    if 2 * (typed + bare) < total:
        return False
    parsed = list(map(parse, marked))
    places = {found[0] for found in parsed if found}
    if BEGIN in places and (INSIDE in places or {END, SINGLE} <= places):
        return bool(typed) or bare > 0.9 * total
    if typed:  # B-cell and T-cell are classes
        return bool(places) and (has_outside or all(parsed))
    return has_outside and in_sentences and all(parsed) and places != {SINGLE}  # so are I and E


def standard(label: str, kinds: Collection[str] = ()) -> str:
    """`b_np` as `B-np`; and as `O`, if `kinds` (in upper case) are given and lack its kind."""
    place, kind = parse(label) or (OUTSIDE, "")
    if place == OUTSIDE or (kinds and kind.upper() not in kinds):
        return "O"
    return _written(label[0].upper(), "-", kind)


def one_spelling(labels: pl.Series) -> pl.Series:
    """A stray `b_per` among `B-PER` and `I-PER` as `B-PER`: each part as it is mostly written."""
    counts = sorted(labels.drop_nulls().alias("label").value_counts().iter_rows())
    is_lower, joiners, kinds = Counter[bool](), Counter[str](), Counter[str]()
    for label, count in counts:
        is_lower[label[0].islower()] += count if label[0].isalpha() else 0
        joiners[label[1:2]] += count if label[1:] else 0
        kinds[label[2:]] += count
    usual_kinds = {kind.upper(): kind for kind, _ in reversed(kinds.most_common())}
    case = str.lower if is_lower[True] > is_lower[False] else str.upper
    joiner = "_" if joiners["_"] > joiners["-"] else "-"
    usual = {x: _written(case(x[0]), joiner, usual_kinds[x[2:].upper()]) for x, _ in counts}
    if not (changes := {label: to for label, to in usual.items() if label != to}):
        return labels
    log.info("Read the label %r as %r, which is how most are written.", *min(changes.items()))
    return labels.replace(changes)


def letters(labels: Sequence[str]) -> str:
    """How these labels write a chunk's first, inner, last and only token: BIIB for BIO."""
    used = {found[0]: label[0] for label in labels if (found := parse(label))}
    if END not in used and SINGLE not in used:
        scheme = "BIIB"
    elif BEGIN not in used and SINGLE not in used:
        scheme = "IIEE"
    else:
        scheme = "B" + used.get(INSIDE, "I") + used.get(END, "E") + used.get(SINGLE, "S")
    return scheme.lower() if "".join(used.values()).islower() else scheme


def _written(letter: str, joiner: str, kind: str) -> str:
    return f"{letter}{joiner}{kind}" if kind else letter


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
            ((places[:-1] == BEGIN) | (places[:-1] == INSIDE))
            & ((places[1:] == INSIDE) | (places[1:] == END))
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
    starts = np.ones(len(sentences), bool)
    np.not_equal(sentences[1:], sentences[:-1], out=starts[1:])
    return starts


def labelled(
    found: Chunks, kinds: list[str], length: int, letters: str, joiner: str = "-"
) -> pl.Series:
    """A label for each token. `letters` are those of a first, inner, last and only token."""
    return pl.Series(spellings(kinds, letters, joiner)).gather(spelling_ids(found, length))


def spelling_ids(found: Chunks, length: int) -> np.ndarray:
    """The place of each token's label among the `spellings`."""
    change = np.zeros(length + 1, np.int64)
    change[found.first] += found.kind + 1
    change[found.last + 1] -= found.kind + 1
    kind, place = np.cumsum(change[:-1]), np.ones(length, np.int64)
    place[found.first], place[found.last] = 0, 2
    place[found.first[found.first == found.last]] = 3
    return 4 * kind + place


def spellings(kinds: list[str], letters: str, joiner: str) -> list[str]:
    """Four labels for the tokens outside chunks, and then those with `letters` for each kind."""
    outside = ["o" if letters.islower() else "O"] * 4
    return outside + [_written(letter, joiner, name) for name in kinds for letter in letters]
