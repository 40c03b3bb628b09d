"""What the readers of numbers, dates and categories share.

A call to Polars costs as much as thousands of cells do, so short columns are laid end to end.
"""

from collections.abc import Callable, Sequence

import polars as pl

from fsel.runtime.parallel import map_jobs

BATCH_CELLS = 200_000
# What stands for no number or date, in lower case.
NO_VALUE = ["", "?", "na", "n/a", "#n/a", "nan", "nat", "null", "none", "-"]
LOOKS_LIKE_NUMBER = r"^[-+−(]?[$€£]?\s?[-−]?[\d.,'’\s]*\d\.?([eE][-+]?\d+)?\s?[%)$€£]?$"


class BadCell(Exception):
    """A cell that cannot be read. Whoever knows the file turns this into an InputError."""

    def __init__(self, column: int, row: int, problem: str) -> None:
        self.column, self.row, self.problem = column, row, problem


def map_batches[T](job: Callable[[pl.Series, range], T], columns: Sequence[pl.Series]) -> list[T]:
    """Call `job` with the cells of some columns, end to end, and those columns' places."""

    def run(places: range) -> T:
        cells = columns[places.start].clone()
        for place in places[1:]:
            cells.append(columns[place])
        return job(cells.rechunk() if len(places) > 1 else cells, places)

    step = max(BATCH_CELLS // max(len(columns[0]), 1), 1) if columns else 1
    every = range(len(columns))
    return map_jobs(run, [(every[start : start + step],) for start in every[::step]])


def is_no_value(cells: pl.Series) -> pl.Series:
    return cells.str.to_lowercase().is_in(NO_VALUE)
