"""Columns of numbers that identify a table's rows, and measure nothing.

Where rows were numbered one class after another, such a column would predict the label perfectly.
A measurement that the table is sorted by rises just as they do, so names or labels must decide.
"""

import re
from enum import Enum, auto

import numpy as np
import polars as pl

from fsel.formats.values.kinds import FEWEST_NAMED
from fsel.io.layout.header import YEARS
from fsel.io.names import words_in

# The least `_mixing` of the labels along a measurement; and along numbers that look assigned.
MIXED, MIXED_ALONG_KEYS = 0.15, 0.4
MANY_TIES = 5  # where so many are expected, a measurement has none less than once in a hundred

_THOUSANDS = r"[,'’\s](\d{3})\b"
_WHOLE = re.compile(rf"\d+({_THOUSANDS})*(\.0)?")
_ID_WORDS = {"id", "uid", "identifier"}
_COUNTER_WORDS = {"no", "nr", "num", "number", "key", "idx", "index", "serial", "seq"}
_ROW_WORDS = {"row", "record", "sample", "case", "obs", "observation", "subject", "patient"}


class Numbering(Enum):
    NO = auto()
    PERHAPS = auto()
    YES = auto()


def is_row_number(name: str, cells: pl.Series, lines: pl.Series) -> bool:
    """Whether the name and the values both say so."""
    words = words_in(name)
    if not words:
        return False
    is_id = not _ID_WORDS.isdisjoint((words[0], words[-1]))
    is_id |= words[-1].endswith("id") and words[-1][:-2] in _ROW_WORDS
    # `sample_no` and `serial` count rows, but `atomic_number` and `heat_index` are measurements.
    is_counter = set(words) <= _COUNTER_WORDS | _ROW_WORDS
    if not (is_id or is_counter) or (values := _whole_numbers(cells)) is None:
        return False
    distinct = len(np.unique(values)) / len(values)
    if is_id and distinct >= 0.9:  # they still tell the class after the rows are shuffled
        return True
    return distinct >= 0.5 and _is_sorted(values, lines)


def numbering_of_classes(cells: pl.Series, lines: pl.Series, labels: pl.Series) -> Numbering:
    """Whether these number the rows one class after another, whatever their name.

    The labels come in runs along such numbers. But so they do along an income
    that decides the label, if the table is sorted by it.
    """
    if (values := _whole_numbers(cells)) is None:
        return Numbering.NO
    distinct = np.unique(values)
    if int(distinct[0]) in YEARS and int(distinct[-1]) in YEARS:
        return Numbering.NO
    are_assigned = len(distinct) == len(values) and _are_assigned(distinct)
    if not (are_assigned or (2 * len(distinct) >= len(values) and _is_sorted(values, lines))):
        return Numbering.NO
    labels = labels.filter(_numbers(cells).is_not_null())
    mixing = _mixing(labels.gather(np.argsort(values, kind="stable")))
    if are_assigned:
        return Numbering.YES if mixing < MIXED_ALONG_KEYS else Numbering.NO
    return Numbering.PERHAPS if mixing < MIXED else Numbering.NO


def _are_assigned(distinct: np.ndarray) -> bool:
    """Whether so many measurements, so close together, would hardly all differ.

    Doses of 10, 20, 30 and so on were set, and are measurements all the same.
    """
    steps = np.diff(distinct)
    ties_expected = len(distinct) / (2 * np.median(steps))
    return bool(ties_expected > MANY_TIES and steps.min() == 1)


def _mixing(labels: pl.Series) -> float:
    """How often the label changes: 0 as in rows that are sorted by it, and 1 as in shuffled ones."""
    sizes = labels.unique_counts().to_numpy().astype(float)
    fewest, by_chance = len(sizes) - 1, len(labels) - (sizes**2).sum() / len(labels)
    changes = (labels[1:] != labels[:-1]).sum()
    return (changes - fewest) / (by_chance - fewest) if by_chance > fewest else 1


def _whole_numbers(cells: pl.Series) -> np.ndarray | None:
    if len(cells) < FEWEST_NAMED or not _WHOLE.fullmatch(cells[0]):
        return None
    values = _numbers(cells).drop_nulls().to_numpy()
    return values if len(values) >= FEWEST_NAMED and (values == values.round()).all() else None


def _numbers(cells: pl.Series) -> pl.Series:
    numbers = cells.cast(pl.Float64, strict=False)
    if numbers.has_nulls():  # a spreadsheet may group the digits of ids too
        return cells.str.replace_all(_THOUSANDS, "$1").cast(pl.Float64, strict=False)
    return numbers


def _is_sorted(values: np.ndarray, lines: pl.Series) -> bool:
    """Upwards or downwards. With each file, the numbers may start again."""
    steps = np.diff(values)
    if len(values) == len(lines):
        steps = steps[np.diff(lines.to_numpy()) >= 0]
    return bool((steps >= 0).all() or (steps <= 0).all())
