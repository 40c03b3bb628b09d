"""The compiled inner loops: bytes of whole lines to counts and Arrow string buffers.

No CSV parser fits: quotes are words, v3 lines are ragged, and a key's years must be summed.
"""

from typing import Any

import numpy as np
from numba import types
from numba.cpython.unsafe import numbers
from numba.extending import intrinsic

from fsel.runtime.jit import inline, kernel
from fsel.spec import ngrams

COUNT_LIST, BOOKS_V1, BOOKS_V2, BOOKS_V3 = range(4)
OK, NO_COUNT, BAD_COUNT, NO_WORDS, BAD_YEARS = range(5)
MAX_DIGITS = 17  # so that sums stay within 64 bits

TAB, LF, CR, SPACE, COMMA, ZERO, UNDERSCORE = b"\t\n\r ,0_"
TAGS = ("NOUN", "VERB", "ADJ", "ADV", "PRON", "DET", "ADP", "NUM", "CONJ", "PRT", "X", ".")
_TAG_CODES = tuple(int.from_bytes(tag.encode(), "little") for tag in TAGS)
_START_CODE, _END_CODE = (
    int.from_bytes(mark.encode(), "little") for mark in (ngrams.START, ngrams.END)
)

PADDING = 16  # bytes after the text and after each output, since both go eight at a time
START, END, COUNT, LINES = range(4)  # the rows of `rows`
_signed: Any = np.int64
_intrinsic: Any = intrinsic  # callers leave out the first argument, which its type does not say
trailing_zeros: Any = numbers.trailing_zeros
_ONES, _TOPS = np.uint64(0x0101010101010101), np.uint64(0x8080808080808080)


@_intrinsic
def _eight(typing: Any, array: Any, place: Any) -> Any:
    """The eight bytes at `place`, the first as the lowest."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_pointer(context, builder, signature, arguments), align=1)

    return types.uint64(array, types.int64), generate


@_intrinsic
def _put_eight(typing: Any, array: Any, place: Any, value: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        builder.store(arguments[2], _pointer(context, builder, signature, arguments), align=1)

    return types.void(array, types.int64, types.uint64), generate


def _pointer(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
    wide = context.get_value_type(types.uint64).as_pointer()
    return builder.bitcast(builder.gep(data, [arguments[1]]), wide)


@inline
def _next_below(text: np.ndarray, at: int, limit: int) -> int:
    """The first place from `at` on whose byte is below `limit`."""
    while True:
        eight = _eight(text, at)
        low = (eight - _ONES * np.uint64(limit)) & ~eight & _TOPS
        if low:
            return at + (_signed(trailing_zeros(low)) >> 3)
        at += 8


@inline
def _at(text: np.ndarray, place: int) -> int:
    return _signed(text[np.uint64(place)])  # unsigned: no test for a negative index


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
    end = _next_below(text, start, CR + 1)
    while not _ends_line(_at(text, end)):
        end = _next_below(text, end + 1, CR + 1)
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
    at = _next_below(text, start, CR + 1)
    while _at(text, at) != TAB and not _ends_line(_at(text, at)):
        at = _next_below(text, at + 1, CR + 1)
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
    shared = min(i_end - i, j_end - j)
    for step in range(0, shared, 8):
        differing = _eight(a, i + step) ^ _eight(a, j + step)
        if differing:
            at = step + (_signed(trailing_zeros(differing)) >> 3)
            if at < shared:
                return _at(a, i + at) - _at(a, j + at)
    return (i_end - i) - (j_end - j)


@kernel
def split_lines(
    text: np.ndarray, layout: int, separator: int, first: int, last: int, rows: np.ndarray
) -> tuple[int, int, int, int, int, int]:
    """Parse `text`, which ends in a line feed, into `rows`. Adjacent lines of one key are one row.

    Returns the number of rows, of lines, of empty lines and of those with a count of zero; then a
    fault, and the place of the faulty line.
    """
    n = lines = empty = zero = start = 0
    while start < len(text) - PADDING:
        if layout == COUNT_LIST:
            fault, key_end, count, end = _list_line(text, start, separator)
        else:
            fault, key_end, count, end = _books_line(text, start, layout, first, last)
        if fault == OK and count >= 0 and key_end == start:
            fault = NO_WORDS
        if fault != OK:
            return 0, lines, empty, zero, fault, start
        here, before = np.uint64(n), np.uint64(max(n - 1, 0))
        if count < 0:
            empty += 1
        elif count == 0:
            zero += 1
        elif (
            layout != COUNT_LIST
            and n
            and rows[COUNT, before] < 1 << 62
            and _compare(text, start, key_end, rows[START, before], rows[END, before]) == 0
        ):
            rows[COUNT, before] += count
            rows[LINES, before] += 1
        else:
            rows[START, here], rows[END, here] = start, key_end
            rows[COUNT, here], rows[LINES, here] = count, 1
            n += 1
        lines += 1
        start = end + (2 if _at(text, end) == CR and _at(text, end + 1) == LF else 1)
    return n, lines, empty, zero, OK, 0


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


@inline
def _word(text: np.ndarray, at: int, end: int) -> tuple[int, int]:
    """The start and end of the next word before `end`; the same place twice if there is none."""
    while at < end and _blank(_at(text, at)):
        at += 1
    stop = _next_below(text, at, SPACE + 1)
    while stop < end and not _blank(_at(text, stop)):
        stop = _next_below(text, stop + 1, SPACE + 1)
    return at, min(stop, end)


@kernel
def classify(
    text: np.ndarray, starts: np.ndarray, ends: np.ndarray, tags: bool, orders: np.ndarray
) -> None:
    """For each row the number of its words, negated if one of them carries a tag."""
    for i in range(len(starts)):
        words, tagged = 0, False
        start, stop = _word(text, starts[i], ends[i])
        while start < stop:
            words += 1
            tagged |= tags and _has_tag(text, start, stop)
            start, stop = _word(text, stop, ends[i])
        orders[i] = -words if tagged else words


@inline
def _short_code(text: np.ndarray, start: int, end: int) -> int:
    """A word of up to seven bytes as a number, and any longer one as 0."""
    if end - start > 7:
        return 0
    return _signed(_eight(text, start)) & ((1 << 8 * (end - start)) - 1)


@kernel
def boundary_counts(text: np.ndarray, rows: np.ndarray) -> tuple[int, int]:
    """The summed counts of the bigrams `_START_ word`, and of the bigrams `word _END_`."""
    after_start = before_end = 0
    for i in range(rows.shape[1]):
        start, stop = _word(text, rows[START, i], rows[END, i])
        if _short_code(text, start, stop) == _START_CODE:
            after_start += rows[COUNT, i]
        start, stop = _word(text, stop, rows[END, i])
        if _short_code(text, start, stop) == _END_CODE:
            before_end += rows[COUNT, i]
    return after_start, before_end


@kernel
def gather(
    text: np.ndarray, starts: np.ndarray, ends: np.ndarray, offsets: np.ndarray, data: np.ndarray
) -> tuple[bool, bool]:
    """Copy the rows' words into `data`, where each column starts at its first offset.

    Returns whether each row had a word for each column and no more, and whether they strictly rise.
    """
    rising = True
    for i in range(len(starts)):
        stop, difference = starts[i], 0 if i else 1
        for column in range(len(offsets)):
            start, stop = _word(text, stop, ends[i])
            if start == stop:
                return False, False
            place = _signed(offsets[column, i])
            _put_eight(data, place, _eight(text, start))
            for step in range(8, max(stop - start, 9), 8):
                _put_eight(data, place + step, _eight(text, start + step))
            offsets[column, i + 1] = place + stop - start
            if difference == 0:
                before = _signed(offsets[column, i - 1])
                difference = _compare(data, place, place + stop - start, before, place)
        if stop < ends[i] and _word(text, stop, ends[i])[0] < ends[i]:
            return False, False
        rising &= difference > 0
    return True, rising
