"""The compiled inner loops: bytes of whole lines to counts and Arrow string buffers.

No CSV parser fits: quotes are words, v3 lines are ragged, and a key's years must be summed.
"""

from typing import Any

import numpy as np
from numba import njit

COUNT_LIST, BOOKS_V1, BOOKS_V2, BOOKS_V3 = range(4)
OK, NO_COUNT, BAD_COUNT, NO_WORDS, BAD_YEARS = range(5)
MAX_DIGITS = 17  # so that sums stay within 64 bits

TAB, LF, CR, SPACE, COMMA, ZERO, UNDERSCORE = b"\t\n\r ,0_"
TAGS = ("NOUN", "VERB", "ADJ", "ADV", "PRON", "DET", "ADP", "NUM", "CONJ", "PRT", "X", ".")
_TAG_CODES = tuple(int.from_bytes(tag.encode(), "little") for tag in TAGS)

kernel = njit(nogil=True, cache=True, error_model="numpy")
inline = njit(forceinline=True, error_model="numpy")


@inline
def _at(text: np.ndarray, place: int) -> Any:
    return np.int64(text[np.uint64(place)])  # unsigned: no test for a negative index


@inline
def _blank(byte: int) -> bool:
    return (byte == SPACE) | (byte == TAB)


@inline
def _ends_line(byte: int) -> bool:
    return (byte == LF) | (byte == CR)


@inline
def _is_digit(byte: int) -> bool:
    return (byte >= ZERO) & (byte <= ZERO + 9)


@inline
def _number(text: np.ndarray, at: int) -> tuple[int, int]:
    """The digits at `at` and the place after them; -1 if there are none, or too many."""
    start, value = at, 0
    while _is_digit(_at(text, at)):
        value = value * 10 + _at(text, at) - ZERO
        at += 1
    return (value if 0 < at - start <= MAX_DIGITS else -1), at


@inline
def _list_line(text: np.ndarray, start: int, separator: int) -> tuple[int, int, int, int]:
    """`key SEPARATOR count` as (fault, end of the key, count, end of the line)."""
    end = start
    while not _ends_line(_at(text, end)):
        end += 1
    last = end
    while last > start and (_blank(_at(text, last - 1)) or _at(text, last - 1) == separator):
        last -= 1
    if last == start:
        return OK, start, -1, end
    at, count, unit = last, 0, 1
    while at > start and _is_digit(_at(text, at - 1)):
        count += (_at(text, at - 1) - ZERO) * unit
        unit *= 10
        at -= 1
    digits = last - at
    while at > start and _at(text, at - 1) == SPACE and separator != SPACE:
        at -= 1
    parted = at > start and (
        _at(text, at - 1) == separator or (separator == SPACE and _at(text, at - 1) == TAB)
    )
    if not parted or not 0 < digits <= MAX_DIGITS:
        while at > start and _at(text, at - 1) != separator:
            at -= 1
        return (BAD_COUNT if at > start else NO_COUNT), start, 0, end
    return OK, at - 1, count, end


@inline
def _books_line(
    text: np.ndarray, start: int, layout: int, first: int, last: int
) -> tuple[int, int, int, int]:
    """As `_list_line`, with the matches summed over the years from `first` to `last`."""
    at = start
    while _at(text, at) != TAB and not _ends_line(_at(text, at)):
        at += 1
    key_end, count, groups = at, 0, 0
    between = COMMA if layout == BOOKS_V3 else TAB
    while _at(text, at) == TAB and _at(text, at + 1) > SPACE:
        year, at = _number(text, at + 1)
        for field in range(3 if layout == BOOKS_V1 else 2):
            if _at(text, at) != between:
                return BAD_YEARS, start, 0, at
            value, at = _number(text, at + 1)
            if min(year, value) < 0:
                return BAD_YEARS, start, 0, at
            if field == 0 and first <= year <= last:
                count += value
        groups += 1
    while _blank(_at(text, at)):
        at += 1
    if not _ends_line(_at(text, at)) or (groups > 1 and layout != BOOKS_V3) or count < 0:
        return BAD_YEARS, start, 0, at
    if groups == 0:
        while key_end > start and _blank(_at(text, key_end - 1)):
            key_end -= 1
        return (OK if key_end == start else NO_COUNT), start, -1, at
    return OK, key_end, count, at


@inline
def _compare(a: np.ndarray, i: int, i_end: int, j: int, j_end: int) -> int:
    """The sign of a[i:i_end] - a[j:j_end], in byte order."""
    for step in range(min(i_end - i, j_end - j)):
        if _at(a, i + step) != _at(a, j + step):
            return _at(a, i + step) - _at(a, j + step)
    return (i_end - i) - (j_end - j)


@kernel
def split_lines(
    text: np.ndarray, layout: int, separator: int, first: int, last: int
) -> tuple[np.ndarray, int, int, int, int, int]:
    """Parse `text`, which ends in a line feed. Adjacent lines with one key become one row.

    Returns rows of (start, end, count, lines), then the number of lines, of empty ones and of
    those with a count of zero, a fault, and the place of the faulty line.
    """
    rows = np.empty((len(text) // 4 + 1, 4), np.int64)
    n = lines = empty = zero = start = 0
    while start < len(text):
        if layout == COUNT_LIST:
            fault, key_end, count, end = _list_line(text, start, separator)
        else:
            fault, key_end, count, end = _books_line(text, start, layout, first, last)
        if fault == OK and count >= 0 and key_end == start:
            fault = NO_WORDS
        if fault != OK:
            return rows[:0], lines, empty, zero, fault, start
        if count < 0:
            empty += 1
        elif count == 0:
            zero += 1
        elif (
            n
            and key_end - start == rows[n - 1, 1] - rows[n - 1, 0]
            and rows[n - 1, 2] < 1 << 62
            and _compare(text, start, key_end, rows[n - 1, 0], rows[n - 1, 1]) == 0
        ):
            rows[n - 1, 2] += count
            rows[n - 1, 3] += 1
        else:
            rows[n, 0], rows[n, 1], rows[n, 2], rows[n, 3] = start, key_end, count, 1
            n += 1
        lines += 1
        start = end + (2 if _at(text, end) == CR and _at(text, end + 1) == LF else 1)
    return rows[:n], lines, empty, zero, OK, 0


@inline
def _has_tag(text: np.ndarray, start: int, end: int) -> bool:
    """Whether a word is `run_VERB` or `_VERB_`. `snake_case` and `_START_` are not."""
    bare = end - start > 2 and _at(text, start) == UNDERSCORE == _at(text, end - 1)
    at, code = end - 1 - bare, 0
    while at > start and end - at < 7 and _at(text, at) != UNDERSCORE:
        code = (code << 8) | _at(text, at)
        at -= 1
    known = False
    for tag in _TAG_CODES:
        known |= code == tag
    return known and _at(text, at) == UNDERSCORE and (at == start) == bare


@kernel
def classify(text: np.ndarray, rows: np.ndarray, tags: bool) -> np.ndarray:
    """For each row the number of its words, negated if one of them carries a tag."""
    orders = np.empty(len(rows), np.int64)
    for i in range(len(rows)):
        words, after_blank, underscore = 0, True, False
        for at in range(rows[i, 0], rows[i, 1]):
            blank = _blank(_at(text, at))
            words += after_blank & ~blank
            after_blank = blank
            underscore |= _at(text, at) == UNDERSCORE
        orders[i] = words
        if tags and underscore:
            start = rows[i, 0]
            for at in range(rows[i, 0], rows[i, 1] + 1):
                if at == rows[i, 1] or _blank(_at(text, at)):
                    if at > start and _has_tag(text, start, at):
                        orders[i] = -words
                    start = at + 1
    return orders


@kernel
def gather(text: np.ndarray, rows: np.ndarray, order: int) -> tuple[np.ndarray, np.ndarray, bool]:
    """The rows' words as offsets and bytes, a column each; and whether the rows strictly rise."""
    offsets = np.zeros((order, len(rows) + 1), np.int32)
    data = np.empty((order, len(text)), np.uint8)
    rising = True
    for i in range(len(rows)):
        at, end = rows[i, 0], rows[i, 1]
        difference = 0 if i else 1
        for column in range(order):
            while _blank(_at(text, at)):
                at += 1
            start = place = offsets[column, i]
            while at < end and not _blank(_at(text, at)):
                data[column, np.uint64(place)] = _at(text, at)
                at += 1
                place += 1
            offsets[column, i + 1] = place
            if rising and difference == 0:
                difference = _compare(data[column], start, place, offsets[column, i - 1], start)
        rising &= difference > 0
    return offsets, data, rising
