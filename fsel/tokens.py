"""Running text to word ids, in any script."""

import unicodedata
from functools import cache

import numpy as np

from fsel.jit import allocating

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
_UNSPACED = ("CJK ", "HIRAGANA", "KATAKANA")  # each character is a token


def code_points(text: str) -> np.ndarray:
    return np.frombuffer(text.encode("utf-32-le"), np.uint32)


def running(text: str, newlines: int) -> tuple[np.ndarray, list[str]]:
    """Ids of words and punctuation, and their texts. Sentences end after `.`, `!` or `?` with
    a space behind, and at so many `newlines` in a row."""
    return _tokens(text, True, newlines)


def words(text: str) -> tuple[np.ndarray, list[str]]:
    """Ids of the runs of two or more letters and digits, as scikit-learn takes them."""
    return _tokens(text, False, 0)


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


def _tokens(text: str, punctuation: bool, newlines: int) -> tuple[np.ndarray, list[str]]:
    codes = code_points(text + "  ")  # room to look ahead
    present = np.arange(128) if text.isascii() else np.flatnonzero(np.bincount(codes))
    kinds = np.zeros(present[-1] + 1, np.uint8)
    kinds[present] = [_kind(code, punctuation) for code in present.tolist()]
    ids, spans = _scan(codes, kinds, 1 if punctuation else 2, newlines)
    return ids, [text[start:end] for start, end in spans.tolist()]


@allocating
def _scan(
    codes: np.ndarray, kinds: np.ndarray, shortest: int, newlines: int
) -> tuple[np.ndarray, np.ndarray]:
    """The ids in order of first appearance, and where in `codes` each first appears."""
    ids = np.empty(2 * len(codes), np.int32)
    spans = np.empty((len(codes), 2), np.int32)
    hashes = np.empty(len(codes), np.uint64)
    slots = np.full(1 << 12, -1, np.int32)
    n = types = at = run = 0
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
        if at - start < shortest:
            continue
        digest *= np.uint64(0x9E3779B97F4A7C15)
        slot = np.int64(digest >> np.uint64(33)) & (len(slots) - 1)
        known = slots[slot]
        while known >= 0:
            if hashes[known] == digest and spans[known, 1] - spans[known, 0] == at - start:
                same = True
                for step in range(at - start):
                    same &= codes[start + step] == codes[spans[known, 0] + step]
                if same:
                    break
            slot = (slot + 1) & (len(slots) - 1)
            known = slots[slot]
        if known < 0:
            known = slots[slot] = types
            spans[types, 0], spans[types, 1], hashes[types] = start, at, digest
            types += 1
            if 3 * types > len(slots):
                slots = _rehashed(hashes[:types], 4 * len(slots))
        ids[n] = known
        n += 1
    return ids[:n], spans[:types]


@allocating
def _rehashed(hashes: np.ndarray, size: int) -> np.ndarray:
    slots = np.full(size, -1, np.int32)
    for known in range(len(hashes)):
        slot = np.int64(hashes[known] >> np.uint64(33)) & (size - 1)
        while slots[slot] >= 0:
            slot = (slot + 1) & (size - 1)
        slots[slot] = known
    return slots
