"""From a table's row to its features: `Outlook=Sunny` for a category, and a number as it is."""

import math
import re  # noqa: F401  (the unused imports are for the functions that are copied along)
import unicodedata  # noqa: F401
from collections.abc import Collection, Mapping  # noqa: F401
from datetime import UTC, datetime

from fsel.formats.values.categories import MISSING, as_known
from fsel.formats.values.cells import NO_VALUE
from fsel.io.names import header_key
from fsel.io.spelling import spelling_key

SECONDS_A_DAY = 86_400


class RowCells:
    """Gives the features of a row, which is a dict from the names of columns to their values."""

    def __init__(self, settings: dict) -> None:
        self.settings = settings

    def __call__(self, row: Mapping[str, object]) -> Mapping[str, float]:
        if not isinstance(row, Mapping):
            raise TypeError(f"Expected a row as a dict, not {row!r:.40} ({type(row).__name__}).")
        cells: dict[str, float] = {}
        for column, about in self.settings["columns"].items():
            name, cell = self._feature(column, about, _value(row, column))
            cells[name] = cells.get(name, 0) + cell
        return cells

    def _feature(self, column: str, about: dict, value: object) -> tuple[str, float]:
        text = cell_text(value)
        if about["kind"] == "category":
            text = as_known(text or MISSING, about["values"])
            if about["spellings"] and text not in about["values"]:
                text = about["spellings"].get(spelling_key(text), text)
            return f"{column}={text}", 1
        if text.lower() in NO_VALUE:
            return f"{column}={MISSING}", 1
        is_date = about["kind"] == "date"
        mark = self.settings["decimal_mark"] if isinstance(value, str) else "."
        try:
            return column, _days(text) if is_date else _number(text, mark)
        except ValueError:
            wanted = "a date such as 2021-01-10" if is_date else f"a number such as 1200{mark}5"
            raise ValueError(f"{text!r:.40} in {column!r} is not {wanted}.") from None


def cell_text(value: object) -> str:
    """A value as it would stand in a table's file."""
    if value is None or (
        not isinstance(value, str) and str(value) in ("nan", "NaN", "<NA>", "NaT")
    ):
        return ""
    return str(value).lower() if isinstance(value, bool) else str(value)


def _value(row: Mapping[str, object], column: str) -> object:
    if column in row:
        return row[column]
    alike = [name for name in row if header_key(str(name)) == header_key(column)]
    if len(alike) != 1:
        raise ValueError(
            f"The row has no column {column!r}. Where its value is unknown, give None."
        )
    return row[alike[0]]


def _number(text: str, decimal_mark: str) -> float:
    """Thousands separators are refused, since `1.200` alone does not show what it means."""
    number = float(text.replace(decimal_mark, "."))
    if not math.isfinite(number) or any(sign in text for sign in "._" if sign != decimal_mark):
        raise ValueError(text)
    return number


def _days(text: str) -> float:
    """Since 1970-01-01. A time without a zone counts as UTC."""
    time = datetime.fromisoformat(text)
    return time.replace(tzinfo=time.tzinfo or UTC).timestamp() / SECONDS_A_DAY
