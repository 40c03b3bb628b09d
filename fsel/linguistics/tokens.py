"""Running text to word ids, in any script."""

import unicodedata
from functools import cache
from typing import Any

import numpy as np
import polars as pl

from fsel.runtime.jit import allocating, inline

BREAK = -1  # the id between sentences, and for a NUL, which parts documents
SPACE, NEWLINE, NUL, LETTER, DIGIT, JOINER, POINT, STOP, WIDE_STOP, CLOSER, SINGLE = range(11)

_MARKS = {
    "\n": NEWLINE,
    "\0": NUL,
    "\ufeff": SPACE,
    "\u200b": SPACE,
    **dict.fromkeys("\u200c\u200d\xad_", LETTER),
    **dict.fromkeys("'’-", JOINER),
    ",": POINT,
    **dict.fromkeys(".!?…؟।።", STOP),
    **dict.fromkeys("。！？", WIDE_STOP),
    **dict.fromkeys('"”»“)]」』）', CLOSER),
}
_LOW = 0xFFFFFFFF
_signed: Any = np.int64
_UNSPACED = ("CJK ", "HIRAGANA", "KATAKANA")  # each character is a token


def code_points(text: str) -> np.ndarray:
    return np.frombuffer(text.encode("utf-32-le"), np.uint32)


class Tokeniser:
    """Takes text piece by piece, and gives the ids of all its tokens at the end.

    With `newlines`, it takes words and punctuation, and ends a sentence after `.`, `!` or `?` with
    a space behind, and at so many line breaks in a row. Without, it takes the runs of two or more
    letters and digits, as scikit-learn does.
    """

    def __init__(self, newlines: int = 0) -> None:
        self.newlines, self.count = newlines, 0
        self._places: list[np.ndarray] = []  # of each token's text in the pool
        self._pool = np.empty(0, np.uint32)  # each distinct token's code points, and a 0
        self._slots = np.zeros(1 << 12, np.int64)  # a hash above a place in the pool, or 0
        self._filled, self._types = 1, 0

    def add(self, text: str) -> None:
        """`text` must not end inside a token."""
        codes = code_points(text + "  ")  # room to look ahead
        present = np.arange(128) if text.isascii() else np.flatnonzero(np.bincount(codes))
        kinds = np.zeros(present[-1] + 1, np.uint8)
        kinds[present] = [_kind(code, bool(self.newlines)) for code in present.tolist()]
        if len(self._pool) < (room := self._filled + 2 * len(codes)):
            pool, self._pool = self._pool[: self._filled], np.zeros(room * 3 // 2, np.uint32)
            self._pool[: len(pool)] = pool
        places, self._slots, self._filled, self._types = _scan(
            codes, kinds, self.newlines, self._pool, self._slots, self._filled, self._types
        )
        self._places.append(places)
        self.count += len(places)

    def result(self) -> tuple[np.ndarray, pl.Series]:
        """Each token as a place among the distinct ones, or BREAK; and those distinct ones."""
        pool = self._pool[: self._filled]
        ids = np.append(np.cumsum(pool == 0, dtype=np.int32) - 1, np.int32(BREAK))
        words = pool[1:].tobytes().decode("utf-32-le").split("\0")[:-1]
        return ids[np.concatenate([np.empty(0, np.int32), *self._places])], pl.Series(
            words, dtype=pl.String
        )


@cache
def _kind(code: int, punctuation: bool) -> int:
    char = chr(code)
    if not punctuation:
        return LETTER if char.isalnum() or char == "_" else SPACE if code else NUL
    if char in _MARKS:
        return _MARKS[char]
    category = unicodedata.category(char)
    if char.isspace() or category == "Cc":
        return SPACE
    if category[0] not in "LMN" or unicodedata.name(char, "").startswith(_UNSPACED):
        return SINGLE
    return DIGIT if category == "Nd" else LETTER


@allocating
def _scan(
    codes: np.ndarray,
    kinds: np.ndarray,
    newlines: int,
    pool: np.ndarray,
    slots: np.ndarray,
    filled: int,
    types: int,
) -> tuple[np.ndarray, np.ndarray, int, int]:
    """Each token's place in `pool`, to which the new ones are added; and the table's new state."""
    ids = np.empty(2 * len(codes), np.int32)
    n = at = run = 0
    stop = SPACE  # the kind of full stop that the last tokens end in, if any
    while at < len(codes) - 1:
        kind, start = kinds[codes[at]], at
        at += 1
        closes = kind in (CLOSER, STOP, WIDE_STOP) or (kind == JOINER and codes[start] != ord("-"))
        run = run + (kind == NEWLINE) if kind <= NEWLINE else 0
        ended = (stop == STOP and kind <= NEWLINE) or (stop == WIDE_STOP and not closes)
        if ended or kind == NUL or (kind == NEWLINE and run == newlines):
            ids[n] = BREAK
            n += 1
        stop = kind if kind in (STOP, WIDE_STOP) else stop if closes else SPACE
        if kind <= NUL:
            continue
        digest = np.uint64(codes[start])
        while kind in (LETTER, DIGIT):
            after = kinds[codes[at]]
            if after != LETTER and after != DIGIT:
                beyond = kinds[codes[at + 1]]
                in_number = (after == POINT or codes[at] == ord(".")) and beyond == DIGIT
                in_number &= kinds[codes[at - 1]] == DIGIT
                if not (in_number or (after == JOINER and beyond in (LETTER, DIGIT))):
                    break
            digest = digest * np.uint64(0x100000001B3) + np.uint64(codes[at])
            at += 1
        if at - start < 2 and not newlines:
            continue
        key = _signed((digest * np.uint64(0x9E3779B97F4A7C15)) >> np.uint64(33))
        slot = key & (len(slots) - 1)
        while slots[slot] and not (
            slots[slot] >> 32 == key and _is_at(pool, slots[slot] & _LOW, codes, start, at)
        ):
            slot = (slot + 1) & (len(slots) - 1)
        if not slots[slot]:
            slots[slot] = key << 32 | filled
            for place in range(start, at):
                pool[filled] = codes[place]
                filled += 1
            filled += 1
            types += 1
        ids[n] = slots[slot] & _LOW
        n += 1
        if 2 * types > len(slots):
            slots = _rehashed(slots)
    return ids[:n], slots, filled, types


@inline
def _is_at(pool: np.ndarray, place: int, codes: np.ndarray, start: int, end: int) -> bool:
    for step in range(end - start):
        if pool[np.uint64(place + step)] != codes[np.uint64(start + step)]:
            return False
    return pool[place + end - start] == 0


@allocating
def _rehashed(old: np.ndarray) -> np.ndarray:
    slots = np.zeros(2 * len(old), np.int64)
    for entry in old:
        slot = entry >> 32 & (len(slots) - 1)
        while entry and slots[slot]:
            slot = (slot + 1) & (len(slots) - 1)
        slots[slot] |= entry
    return slots
