"""A column that puts rows in order of time: dates, or numbers such as years."""

import numpy as np
import polars as pl

from fsel.formats.values.cells import BadCell, is_no_value
from fsel.formats.values.dates import LOOKS_LIKE_DATE, Dates, read_dates
from fsel.formats.values.numbers import read_numbers
from fsel.io.records import Records

_MONTH = r"^(\d{4}-\d\d)$"  # 2021-03 stands for its first day


def times_in(records: Records, name: str, given: str | None, usual: str | None) -> Dates:
    """The times in the column `name`. `given` and `usual` are orders of day and month."""
    cells = records.text(records.header.require(name, (), "--time"))
    try:
        return read_times(cells, given, usual)
    except BadCell as bad:
        raise records.error(bad.row, f"{cells[bad.row]!r:.40} in {name!r} {bad.problem}") from bad


def read_times(cells: pl.Series, given: str | None = None, usual: str | None = None) -> Dates:
    """Dates become days since 1970, and numbers stay as they are."""
    if (gaps := is_no_value(cells)).any():
        raise BadCell(0, gaps.arg_true()[0], "is no time. Every row needs a date or a number.")
    cells = cells.str.replace(_MONTH, "$1-01")
    if cells.str.contains(LOOKS_LIKE_DATE).sum() > len(cells) / 2:
        return read_dates(cells, 0, given, usual)
    try:
        return Dates(np.ravel(read_numbers([cells]).values), None)
    except BadCell as bad:
        problem = "is no time. Write them all as dates, such as 2021-01-10, or as plain numbers."
        raise BadCell(0, bad.row, problem) from bad
