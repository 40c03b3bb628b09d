"""Which row is the header, and which rows above the table are titles."""

import math
import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from fsel.io.cells import Row, trimmed, usual_width
from fsel.io.inputs import Input
from fsel.io.layout.expected import Expected
from fsel.io.layout.looks import Looks, is_usual_name, looks_of
from fsel.io.names import header_key
from fsel.runtime.errors import InputError
from fsel.spec.options.layout import LayoutOptions

TOP = 20  # rows that may hold titles and the header
FEW_VALUES = 5  # a column is of categories if it has this many rows for each value
OUTWEIGHS = 3  # words that are new to columns of few values, against each that comes again
UNLIKELY = 0.05  # that a row of data is new in every column, judging by the rows below
NUMBER = re.compile(r"[-+−]?[.,]?\d[\d.,]*([eE][-+]?\d+)?")
MISSING = {"", "?", "-", "na", "n/a", "#n/a", "nan", "inf", "null", "none"}  # in lower case
YEARS = range(1500, 2200)
_WHOLE = re.compile(r"(\d{1,9})(\.0+)?")
_COMMENT = re.compile(r"# \w+:? .*\D|# \w+: .*")  # and not the token `#` with a count
_WORDS = re.compile(r"[^\W\d][^\d!?]*")


def find_header(
    source: Input, rows: list[Row], expected: Expected, options: LayoutOptions
) -> tuple[int, bool]:
    """How many of these filled rows are titles, and whether the next one is a header."""
    width = usual_width([cells for _, cells in rows if len(cells) > 1 or not expected.ragged])
    titles = _titles_set_apart(rows, width)
    if options.no_header:
        return titles, False
    given = list(map(header_key, options.columns))
    for place, (_, cells) in enumerate(rows[:TOP]):
        names_two = expected.named_in(cells) > 1 and not any(map(NUMBER.fullmatch, cells))
        if names_two or given == list(map(header_key, trimmed(cells))):
            return place, True
    for place in _candidates(rows, titles, width, expected):
        if _is_header(source, rows[place:], width, expected, options):
            return place, True
    (line, first), *below = rows[titles:]
    is_lone = len(trimmed(first)) == 1 < min(width, len(first)) and not expected.ragged
    if is_lone and all(cells[0] != first[0] for _, cells in below):
        problem = (
            f"{first[0]!r:.40} is either a title or a row with empty cells. "
            "For a title, put an empty line below it. For a row, give --no-header."
        )
        raise InputError(source, line, problem)
    return titles, False


def _titles_set_apart(rows: list[Row], width: int) -> int:
    """A short row could be data that lacks a cell, so only an empty line or a `#` sets it apart."""
    titles = 0
    for place, ((line, cells), (next_line, _)) in enumerate(pairwise(rows[:TOP])):
        is_comment = len(cells) != width and bool(_COMMENT.fullmatch(" ".join(trimmed(cells))))
        has_numbers = sum(bool(NUMBER.fullmatch(cell)) for cell in cells) > 1
        is_row = len(trimmed(cells)) >= width or (len(cells) >= width and has_numbers)
        if is_row and not is_comment:
            break
        if next_line > line + 1 or is_comment:
            titles = place + 1
    return titles


def _candidates(rows: list[Row], titles: int, width: int, expected: Expected) -> Iterator[int]:
    """The rows that could be the header. The last is the first row that is too wide for a title."""
    top = [cells for _, cells in rows[:TOP]]
    filled = [sum(map(bool, cells)) for cells in top]
    is_wide = [2 * n >= width and len(trimmed(x)) > 1 for n, x in zip(filled, top, strict=True)]
    first = next((place for place in range(titles, len(top)) if is_wide[place]), titles)
    if expected.headed and not expected.named_in(top[first]):
        # Details of an export, or names for groups of columns, may stand above the header.
        for place in range(first + 1, len(top) - 1):
            is_first_full = max(filled[:place]) < width == filled[place]
            is_set_apart = rows[place][0] > rows[place - 1][0] + 1
            numbers = [any(map(NUMBER.fullmatch, cells)) for cells in top[place : place + 2]]
            if expected.named_in(top[place]):
                if is_first_full or is_set_apart:
                    yield place
            elif is_first_full and numbers == [False, True]:
                yield place
    yield first


def _is_header(
    source: Input, rows: list[Row], width: int, expected: Expected, options: LayoutOptions
) -> bool:
    """Whether the first of `rows` is unlike those below it. The first rule that applies decides."""
    line, first = rows[0]
    below = [cells for _, cells in rows[1:] if cells != first]  # joined files repeat the header
    if expected.is_data and expected.is_data(first):
        return False
    numbers, recurring, new = _compared(first, below)
    new_words = list(new.values())
    if comes_again := len(below) < len(rows) - 1:  # the whole row does
        recurring += 1
    known = expected.named_in(word for word, _ in new_words)
    # Where headers are rare, a row that is not all new words is a bad row, to be reported.
    all_new = len(new_words) >= width and all(_WORDS.fullmatch(word) for word, _ in new_words)
    if not expected.headed and (numbers or recurring or not (all_new or known)):
        return False
    is_sure = not recurring or expected.named_in(word for word, _ in new_words if len(word) > 1)
    if known >= max(expected.needed, 1) and is_sure:  # `y` is a name, but also an answer
        return True
    if expected.is_data:
        data = [expected.is_data(cells) for cells in below if len(trimmed(cells)) > 1]
        if data and all(data):
            return True
        if not known:
            return False
    above_numbers = {place for place, (_, column) in new.items() if _is_of_numbers(column)}
    if len(above_numbers) > 1 or any(is_usual_name(first[place]) for place in above_numbers):
        return True
    looks = looks_of(first, below, new.keys() - above_numbers)
    if above_numbers:  # just one, which may also be a row's `unknown` or `5 kg`
        if looks.values > looks.names or (numbers and recurring):
            raise _undecided(source, line, first)
        return True
    if len(first) > 2 and first == [str(place) for place in range(len(first))]:
        return True  # as pandas numbers the columns
    series = [] if recurring else _series(first, below)
    if len(series) > 2 and 2 * sum(series) > len(series):
        return True
    odd_ones = sum(1 < len(column) <= column.total() / FEW_VALUES for _, column in new_words)
    if odd_ones > 1 and not (numbers or recurring):  # however its cells look, as `1st choice` does
        return True
    if looks.values and looks.values >= 2 * looks.names and not known:
        return False
    # A row is plainly a header only with a column of few values, where the user names the columns
    # or where headers are rare.
    if not (numbers or recurring) and (odd_ones or (expected.headed and not options.columns)):
        if not _are_names(looks, [column for _, column in new_words], bool(options.columns)):
            raise _undecided(source, line, first)
        return True
    if looks.names and not (numbers or comes_again) and odd_ones >= OUTWEIGHS * recurring > 0:
        return True  # as where `married` heads Married and Single
    # Two numbers that count up are common in data, as in `0,1,yes`.
    stands_out = len(series) > 2 or any(series)
    stands_out |= bool(numbers) and not recurring and _has_lone_label(first, below)
    odd_ones += sum(len(x) == 1 and x.total() >= TOP and "" not in x for _, x in new_words)
    if (known or stands_out or odd_ones >= max(recurring, 1)) and not options.columns:
        raise _undecided(source, line, first)
    return False


def _are_names(looks: Looks, columns: list[Counter[str]], are_named: bool) -> bool:
    """Whether enough shows that a row of new words, above these `columns`, is a header."""
    if looks.names or looks.values:
        return looks.names > 2 * looks.values
    # Good and Turing's estimate of the chance that a cell is new: the share of values seen once.
    chances = [(list(x.values()).count(1) + 1) / (x.total() + 1) for x in columns]
    closed = sum(map(_is_closed, columns)) or math.prod(chances) <= UNLIKELY
    # One such cell may be a rare label, so it is not enough against another sign.
    return closed > (1 if looks.phrases or are_named else 0)


def _undecided(source: Input, line: int, first: list[str]) -> InputError:
    problem = (
        f"{first!r:.80} is either the header or a row of data. "
        "For a header, repeat its names with --columns. For data, give --no-header."
    )
    return InputError(source, line, problem)


def _compared(
    first: list[str], below: list[list[str]]
) -> tuple[int, int, dict[int, tuple[str, Counter[str]]]]:
    """How many of `first` are numbers; how many recur below; and the others, with their columns."""
    numbers, recurring, new = 0, 0, {}
    for place, cell in enumerate(map(str.casefold, first)):
        if NUMBER.fullmatch(cell):
            numbers += 1
        elif cell not in MISSING:
            column = Counter(cells[place].casefold() for cells in below if place < len(cells))
            if cell in column:
                recurring += 1
            else:
                new[place] = cell, column
    return numbers, recurring, new


def _series(first: list[str], below: list[list[str]]) -> list[bool]:
    """If `first` counts up from 0 or 1, or has rising years: which of its numbers are unlike their columns."""
    places = [place for place, cell in enumerate(first) if NUMBER.fullmatch(cell)]
    start, *rest = [_whole(first, place) for place in places] or [-1]
    if not rest or not (start in (0, 1) or start in YEARS):
        return []
    rows = [[_whole(cells, place) for place in places] for cells in below]
    alike = YEARS if start in YEARS else range(10**9)
    unlike = [not any(number in alike for number in column) for column in zip(*rows, strict=True)]
    if _counts_up([start, *rest]):
        return [] if all(map(_counts_up, rows)) else unlike
    are_years = all(a < b and a in YEARS and b in YEARS for a, b in pairwise([start, *rest]))
    return unlike if are_years and 2 * sum(unlike) > len(unlike) else []


def _whole(cells: list[str], place: int) -> int:
    """The whole number at `place`, or -1."""
    found = _WHOLE.fullmatch(cells[place]) if place < len(cells) else None
    return int(found[1]) if found else -1


def _counts_up(numbers: list[int]) -> bool:
    return numbers[0] >= 0 and all(b == a + 1 for a, b in pairwise(numbers))


def _has_lone_label(first: list[str], below: list[list[str]]) -> bool:
    """Whether the first or last cell is new to a closed column."""
    last = len(trimmed(first)) - 1
    for place in (0, last) if last else ():
        cell = first[place].casefold()
        if cell in MISSING or (place == 0 and NUMBER.fullmatch(cell)):  # such as a row's number
            continue
        column = Counter(cells[place].casefold() for cells in below if place < len(cells))
        if cell not in column and _is_closed(column):
            return True
    return False


def _is_closed(column: Counter[str]) -> bool:
    """Whether its values repeat, all but one at most."""
    sizes = [size for value, size in column.items() if value not in MISSING]
    return max(sizes, default=0) > 1 and sizes.count(1) <= 1


def _is_of_numbers(column: Counter[str]) -> bool:
    values = column.keys() - MISSING
    return bool(values) and all(map(NUMBER.fullmatch, values))
