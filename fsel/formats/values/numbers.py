"""Numbers as people write them: `1,707.61`, `1.707,61`, `1 707`, `$12`, `5%`."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from fsel.formats.values.cells import BadCell, is_no_value, map_batches

POINT, COMMA = "point", "comma"

# For each decimal mark: the patterns of that mark, and of the other, which then parts thousands.
_MARKS = {POINT: (r"\.", ","), COMMA: (",", r"\.")}
_UNIT = r"^([-+]?)[$€£]\s?|\s?[$€£%]$"


class Numbers(NamedTuple):
    values: np.ndarray  # a row for each column, with NaN for no value
    decimal: str | None  # the table's decimal mark, where it needed one and showed which


def read_numbers(
    columns: Sequence[pl.Series], given: str | None = None, usual: str | None = None
) -> Numbers:
    """Each column's own cells show its decimal mark, unless they are all like `1,200`.

    Then the mark is the one `given` by the user; or that of the other columns; or the `usual`
    one, which the training rows had.
    """
    batches = map_batches(_plain, columns)
    values, is_plain = (np.concatenate(each) for each in zip(*batches, strict=True))
    in_doubt = set() if given or usual else _like_thousands(columns, values)
    if is_plain.all() and COMMA not in (given, usual) and not in_doubt:
        return Numbers(values, given)
    shown = [marks for batch in map_batches(_marks_shown, columns) for marks in batch]
    in_table = {mark for marks in shown for mark in marks.sure}
    if in_doubt and not in_table:
        raise _unclear_cell(columns, min(in_doubt), POINT)
    decimals = [
        _decimal(columns, place, marks, in_table, given, usual) for place, marks in enumerate(shown)
    ]
    for decimal in _MARKS:
        wanted = (np.array(decimals) == decimal) & (~is_plain | (decimal == COMMA))
        if len(places := np.flatnonzero(wanted)):
            values[places] = _dressed(columns, places.tolist(), decimal)
    return Numbers(values, given or (min(in_table) if len(in_table) == 1 else None))


def plain_numbers(cells: pl.Series, columns: int) -> np.ndarray:
    """A row for each column, with NaN for whatever is no finite number in Python's notation."""
    values = cells.cast(pl.Float64, strict=False).to_numpy().reshape(columns, -1)
    return np.where(np.isinf(values), np.nan, values)


def _plain(cells: pl.Series, places: range) -> tuple[np.ndarray, np.ndarray]:
    """The plain numbers, and for each column whether it has nothing else but gaps."""
    values = plain_numbers(cells, len(places))
    is_odd = np.isnan(values).ravel()
    is_odd[is_odd] = ~is_no_value(cells.filter(is_odd)).to_numpy()
    return values, ~is_odd.reshape(values.shape).any(axis=1)


class _Marks(NamedTuple):
    sure: set[str]  # that some cell of the column shows to be the decimal mark
    unclear: set[str]  # that stand before three digits, and may part thousands


def _unclear(mark: str) -> str:
    return rf"^[^\d.,]*[1-9]\d{{0,2}}{_MARKS[mark][0]}\d{{3}}[^\d.,]*$"


def _marks_shown(cells: pl.Series, places: range) -> list[_Marks]:
    def columns_with(found: pl.Series) -> np.ndarray:
        return np.flatnonzero(found.to_numpy().reshape(len(places), -1).any(axis=1))

    shown = [_Marks(set(), set()) for _ in places]
    for mark, (own, other) in _MARKS.items():
        is_unclear = cells.str.contains(_unclear(mark))
        once_and_last = rf"^[^{own}]*{own}\d[^.,]*$"
        is_sure = cells.str.contains(rf"{once_and_last}|{other}\d+{other}") & ~is_unclear
        for column in columns_with(is_sure):
            shown[column].sure.add(mark)
        for column in columns_with(is_unclear):
            shown[column].unclear.add(mark)
    return shown


def _decimal(
    columns: Sequence[pl.Series],
    place: int,
    marks: _Marks,
    in_table: set[str],
    given: str | None,
    usual: str | None,
) -> str:
    if marks.sure or not marks.unclear:
        return COMMA if marks.sure == {COMMA} else POINT
    if given:
        return given
    if marks.unclear == {POINT}:
        # Programs write `1.200` for 1.2 in any country, so commas elsewhere do not settle it.
        if COMMA not in in_table:
            return POINT if in_table else usual or POINT
        if usual == COMMA:
            return COMMA
    elif len(in_table) == 1:
        return min(in_table)
    elif usual:
        return usual
    raise _unclear_cell(columns, place, min(marks.unclear))


def _like_thousands(columns: Sequence[pl.Series], values: np.ndarray) -> set[int]:
    """The columns that have both `1.200` and `950`, and no other use of the point. A program
    would write 1.2, or else 950.000."""
    size, is_whole = np.abs(values), values == np.round(values)
    possible = is_whole.any(axis=1) & ~((size >= 1000) | ((size < 1) & ~is_whole)).any(axis=1)
    possible &= ~(is_whole | np.isnan(values)).all(axis=1)
    found = set()
    for place in np.flatnonzero(possible).tolist():
        has_point = columns[place].str.contains(".", literal=True)
        dotted, others = columns[place].filter(has_point), columns[place].filter(~has_point)
        is_odd = dotted.str.ends_with("0").any() and others.str.contains("[1-9]").any()
        if is_odd and dotted.str.contains(_unclear(POINT)).all():
            found.add(place)
    return found


def _unclear_cell(columns: Sequence[pl.Series], place: int, mark: str) -> BadCell:
    row = columns[place].str.contains(_unclear(mark)).arg_true()[0]
    problem = "may have a decimal mark or a thousands separator. Say which mark is the decimal one"
    return BadCell(place, row, f"{problem} with --decimal point or --decimal comma.")


def _dressed(columns: Sequence[pl.Series], places: list[int], decimal: str) -> np.ndarray:
    """The values of these columns. A currency or per cent sign must be on all of a column's."""
    own, other = _MARKS[decimal]
    gap = rf"[{other}'’\s]"
    grouped = rf"[1-9]\d{{0,2}}({gap}\d{{3}})+|[1-9]\d?({gap}\d\d)+{gap}\d{{3}}"  # or as in India
    number = rf"^[-+]?({grouped}|\d*)({own}\d*)?([eE][-+]?\d+)?$"

    def read(cells: pl.Series, batch: range) -> np.ndarray:
        bare = cells.str.replace("−", "-", literal=True).str.replace(_UNIT, "$1")
        plain = bare.str.replace_all(gap, "").str.replace(own, ".")
        values = plain_numbers(plain.set(~bare.str.contains(number), None), len(batch))
        is_bad = np.isnan(values)
        is_bad[is_bad] = ~is_no_value(cells.filter(is_bad.ravel())).to_numpy()
        for sign in "$€£%":
            has_it = cells.str.contains(sign, literal=True).to_numpy().reshape(values.shape)
            on_all = (has_it | np.isnan(values)).all(axis=1, keepdims=True)
            is_bad |= has_it & ~on_all
            if sign == "%":
                values[has_it] /= 100
        for column, row in np.argwhere(is_bad)[:1].tolist():
            problem = (
                "is not a plain number, or not written like the others in its column. Mend it."
            )
            raise BadCell(places[batch[column]], row, problem)
        return values

    return np.concatenate(map_batches(read, [columns[place] for place in places]))
