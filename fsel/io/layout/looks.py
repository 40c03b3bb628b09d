"""What the cells of a first row look like beside those beneath them: like names, or like values."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from fsel.io.names import words_in

NEARLY_ALL = 0.99  # of a column must differ from a cell in some trait, for the cell to stand out
SOME = 0.05  # of a column must share a value's mark with a cell, for the cell to be one of them

_UNSPACED = r"[\u0e00-\u0eff\u3040-\u9fff]"  # Thai, Lao, Japanese and Chinese have no spaces
# Traits that a column's name seldom has.
_MARKS_OF_VALUES = [
    re.compile(pattern, re.S)
    for pattern in (
        rf"^(\S+\s+){{6}}\S|^.{{60}}|^(?>.*?{_UNSPACED}){{10}}",  # a long text
        r"\.[\"'”]?$|[!。！，]",  # a sentence
        r"^\W?\d",  # a date, a price or an address
        r"\d{3}",  # a code
        r"\w@\w|://",
    )
]
_SEVERAL_WORDS = re.compile(rf"\s|{_UNSPACED}{{4}}")
_QUESTION = re.compile(r"[?:？]$")
_ANSWER = re.compile(r"^(yes|no|y|n|true|false)$", re.I)
_TRAITS: list[Callable[[str], object]] = [
    *(pattern.search for pattern in (*_MARKS_OF_VALUES, _SEVERAL_WORDS, _QUESTION)),
    re.compile(r"\d").search,
    re.compile(r"_").search,
    re.compile(r"[\u0370-\u1dff\u2e80-\ud7ff]").search,  # a script other than Latin
    str.islower,
    str.isupper,
    str.istitle,
]
_USUAL_IN_NAMES = frozenset(
    """address age answer author category city class code color colour column comment company
    country date description email feature gender group id item key kind label language level name
    number outcome product question rating region result score sex size source status subject target
    text time title town type url user value word year""".split()  # noqa: SIM905
)


@dataclass(frozen=True)
class Looks:
    """Numbers of cells."""

    names: int  # that stand out from their columns, or are usual names
    values: int  # that have a value's mark, as others in their columns do
    phrases: int  # that are neither, and have several words, as most in their columns do


def looks_of(first: list[str], below: list[list[str]], places: Iterable[int]) -> Looks:
    """For the cells of `first` at these `places`."""
    names = values = phrases = 0
    for cell, column in _with_columns(first, below, places):
        if _is_value(cell, column):
            values += 1
        elif is_usual_name(cell) or _stands_out(cell, column):
            names += 1
        elif _SEVERAL_WORDS.search(cell) and _share(_SEVERAL_WORDS, column) > 0.5:
            phrases += 1
    return Looks(names, values, phrases)


def is_usual_name(cell: str) -> bool:
    """Such as `city`, `Full name` or `userID`."""
    words = words_in(cell)
    return 0 < len(words) <= 3 and not _USUAL_IN_NAMES.isdisjoint(
        (words[-1], words[-1].removesuffix("s"))
    )


def _with_columns(
    first: list[str], below: list[list[str]], places: Iterable[int]
) -> Iterator[tuple[str, list[str]]]:
    for place in places:
        yield first[place], [cells[place] for cells in below if any(cells[place : place + 1])]


def _is_value(cell: str, column: list[str]) -> bool:
    if _QUESTION.search(cell) and _share(_QUESTION, column) < SOME:  # of a survey, above answers
        return False
    return any(mark.search(cell) and _share(mark, column) >= SOME for mark in _MARKS_OF_VALUES)


def _stands_out(cell: str, column: list[str]) -> bool:
    if not _ANSWER.search(cell) and _share(_ANSWER, column) >= NEARLY_ALL:
        return True
    return bool(column) and any(
        sum(bool(has(each)) != bool(has(cell)) for each in column) >= NEARLY_ALL * len(column)
        for has in _TRAITS
    )


def _share(pattern: re.Pattern[str], column: list[str]) -> float:
    return sum(bool(pattern.search(cell)) for cell in column) / max(len(column), 1)
