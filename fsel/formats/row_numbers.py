"""Columns of numbers that identify a table's rows, and measure nothing.

Where rows were numbered one class after another, such a column would predict the label perfectly.
A measurement that the table is sorted by rises just as they do, so the column's name must decide.
"""

import re

import numpy as np
import polars as pl

from fsel.formats.values.kinds import FEWEST_NAMED

_ID_WORDS = {"id", "uid", "identifier"}
_COUNTER_WORDS = {"no", "nr", "num", "number", "key", "idx", "index", "serial", "seq"}
_ROW_WORDS = {"row", "record", "sample", "case", "obs", "observation", "subject", "patient"}
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")  # also within sampleID


def is_row_number(name: str, cells: pl.Series, lines: pl.Series) -> bool:
    """Whether the name and the values both say so."""
    words = [word.lower() for word in _WORD.findall(name)]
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
    steps = _steps(values, lines)
    return distinct >= 0.5 and bool((steps >= 0).all() or (steps <= 0).all())


def might_be_row_number(cells: pl.Series, lines: pl.Series) -> bool:
    """Whether these are whole numbers that rise, or fall, from each row to the next."""
    if (values := _whole_numbers(cells)) is None:
        return False
    steps = _steps(values, lines)
    return bool((steps > 0).all() or (steps < 0).all())


def _whole_numbers(cells: pl.Series) -> np.ndarray | None:
    if len(cells) < FEWEST_NAMED or not cells[0].removesuffix(".0").isdecimal():
        return None
    values = cells.cast(pl.Float64, strict=False).drop_nulls().to_numpy()
    return values if len(values) >= FEWEST_NAMED and (values == values.round()).all() else None


def _steps(values: np.ndarray, lines: pl.Series) -> np.ndarray:
    """From each value to the next. With each file, the numbers may start again."""
    steps = np.diff(values)
    return steps[np.diff(lines.to_numpy()) >= 0] if len(values) == len(lines) else steps
