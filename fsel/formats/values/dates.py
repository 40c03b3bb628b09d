"""Dates, with or without a time of day, as days since 1970-01-01."""

from typing import NamedTuple

import numpy as np
import polars as pl

from fsel.formats.values.cells import BadCell, is_no_value

DAY_FIRST, MONTH_FIRST = "day-first", "month-first"

_MONTHS = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
_MONTH = rf"(?:{_MONTHS})[a-z]{{0,6}}\.?"
_GAP = r"(?:[-/]|\. ?)"
_DAYS = (
    rf"\d{{4}}{_GAP}\d\d?{_GAP}\d\d?\.?",  # 2021-01-10
    rf"\d\d?{_GAP}\d\d?{_GAP}\d{{4}}",  # 10.1.2021
    r"\d\d?/\d\d?/\d\d|[0-3]\d\.[01]\d\.\d\d",  # 1/10/21 and 10.01.21, but not a version, 1.2.10
    rf"\d\d?\.?[- ]{_MONTH}[- ](?:\d\d){{1,2}}",  # 10 January 2021
    rf"{_MONTH} \d\d?,? \d{{4}}",  # Jan 10, 2021
)
_TIME = (
    r"(?<hour>[01]?\d|2[0-4]):(?<minute>[0-5]\d)(?::(?<second>[0-6]\d(?:\.\d+)?))? ?(?<half>[ap]m)?"
    r" ?(?:z|utc|gmt|(?<sign>[-+])(?<zone_hour>\d\d):?(?<zone_minute>\d\d)?)?"
)
LOOKS_LIKE_DATE = rf"(?i-u)^(?<day>{'|'.join(_DAYS)})(?:(?:t|,? ){_TIME})?$"


class Dates(NamedTuple):
    values: np.ndarray  # NaN for no value
    order: str | None  # if it mattered


def read_dates(cells: pl.Series, place: int, given: str | None, usual: str | None) -> Dates:
    """A day above 12 shows the order of day and month.

    Without one, it is the order `given` by the user; or the `usual` one, which the training rows
    had; or else, between points, the day first.
    """
    texts = cells.unique(maintain_order=True)
    texts = texts.filter(~is_no_value(texts))
    parts = texts.str.extract_groups(LOOKS_LIKE_DATE).struct.unnest()
    days = {order: _days(parts["day"], order) for order in (DAY_FIRST, MONTH_FIRST)}

    def refusal(among: pl.Series, problem: str) -> BadCell:
        return BadCell(place, (cells == texts.filter(among)[0]).arg_true()[0], problem)

    order = min(days, key=lambda each: days[each].null_count())
    if days[order].has_nulls():
        problem = "is not a date, or not written like the others in its column. Mend it."
        raise refusal(days[order].is_null(), problem)
    differ = days[DAY_FIRST].ne_missing(days[MONTH_FIRST])
    if differ.any() and not any(each.has_nulls() for each in days.values()):
        has_points = parts["day"].filter(differ).str.contains(".", literal=True).all()
        if not (chosen := given or usual or (DAY_FIRST if has_points else None)):
            problem = "may start with the day or the month. Say which with --dates day-first"
            raise refusal(differ, f"{problem} or --dates month-first.")
        order = chosen
    values = days[order] + _part_of_day(parts)
    found = cells.replace_strict(texts, values, default=None, return_dtype=pl.Float64)
    return Dates(found.to_numpy(), order if differ.any() else None)


def _days(written: pl.Series, order: str) -> pl.Series:
    """Null where there is no such day in this `order`."""
    text = pl.first().str.to_lowercase().str.replace_all(r"([a-z]{3})[a-z]*", "$1")
    text = text.str.replace_all(r"[-/., ]+", "-").str.strip_suffix("-")
    day_and_month = "%d-%m" if order == DAY_FIRST else "%m-%d"
    formats = {
        r"^\d{4}": "%Y-%m-%d",
        r"^\d+-\d+-\d{4}$": f"{day_and_month}-%Y",
        r"^\d\d?-\d+-\d\d$": f"{day_and_month}-%y",
        r"[a-z]-\d{4}$": "%d-%b-%Y",
        r"[a-z]-\d\d$": "%d-%b-%y",
        r"^[a-z]": "%b-%d-%Y",
    }
    dates = [
        pl.when(pl.first().str.contains(shape)).then(pl.first()).str.to_date(each, strict=False)
        for shape, each in formats.items()
    ]
    return written.to_frame().select(text).select(pl.coalesce(dates).cast(pl.Float64)).to_series()


def _part_of_day(parts: pl.DataFrame) -> pl.Series:
    """In UTC, where a zone is given."""

    def number(name: str) -> pl.Expr:
        return pl.col(name).cast(pl.Float64).fill_null(0)

    half = pl.col.half.str.to_lowercase()
    hour = pl.when(half.is_null()).then(number("hour")).otherwise(number("hour") % 12)
    hour += pl.when(half == "pm").then(12).otherwise(0)
    zone = number("zone_hour") + number("zone_minute") / 60
    hour -= pl.when(pl.col.sign == "-").then(-zone).otherwise(zone)
    return parts.select((hour + number("minute") / 60 + number("second") / 3600) / 24).to_series()
