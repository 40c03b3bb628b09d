"""The files that give a corpus's token total."""

import re
from collections.abc import Iterator

from fsel.io.cells import Row
from fsel.io.inputs import Input
from fsel.io.layout import Expected, starts_with_names
from fsel.io.line_counts import LineCounts
from fsel.runtime.errors import InputError
lazy from fsel.io.records import read_records

TOTALS = re.compile(r"total|.*total[_-]?counts.*|totals?\.\w+")  # their names
_MATCHES = ("match count", "matches")
_COLUMNS = Expected({"year": ["year"], "matches": _MATCHES})


def read_total(source: Input, years: tuple[int, int]) -> int:
    """The token total in Web 1T's `total`, or in a Books totals file for these years."""
    source = source.in_memory()
    lines = source.lines()
    if re.fullmatch(r"\s*\d{1,18}\s*", text := "\n".join(lines)):
        return int(text)
    total = 0
    for line, fields in (_named if re.search("[A-Za-z]{4}", text) else _groups)(source, lines):
        if not all(re.fullmatch(r"\d{1,17}", x) for x in fields):
            raise InputError(source, line, "years and matches must be plain whole numbers.")
        if years[0] <= int(fields[0]) <= years[1]:
            total += int(fields[1])
    if not total:
        raise InputError(source, None, "it has no tokens in these years. Check --years.")
    return total


def _named(source: Input, lines: list[str]) -> Iterator[Row]:
    """Version 1: a table under a header, or under a line of prose."""
    if not starts_with_names(source, "\n".join(lines), _COLUMNS):
        return _groups(source, ["", *lines[1:]])
    records = read_records(source, LineCounts(), _COLUMNS)
    return records.rows(*(records.header.require(None, x) for x in (["year"], _MATCHES)))


def _groups(source: Input, lines: list[str]) -> Iterator[Row]:
    for number, line in enumerate(lines, 1):
        groups = [x.split(",") for x in line.split()] if "," in line else [line.split()]
        for fields in filter(None, groups):
            if len(fields) != 4:
                problem = "a totals file has one number, or groups of year,matches,pages,volumes."
                raise InputError(source, number, problem)
            yield number, fields
