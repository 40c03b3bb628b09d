"""Delimited text as people save it, read into rows of cells."""

import csv
import math
import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from fsel.io.inputs import MAX_LINE, Input
from fsel.io.line_counts import LineCounts
from fsel.runtime.errors import InputError

SEPARATORS = "\t;,|"
SAMPLE = 200  # rows that the separator is chosen on
MAX_CELLS = 100_000_000  # of a table, empty ones included

ID_COLUMNS = ("id", "unnamed: 0", "index", "rowid", "")
TOTAL_ROW = "this row is the total of the others. Remove it; or move it up, if it is data."
Row = tuple[int, list[str]]  # first line, cells

_QUOTED = re.compile(r'"((?:[^"]|"")*+)"')
_QUOTED_TAB = re.compile(r'(^|\t)"(?:[^"\t]|"")++\t(?:[^"]|"")*+"(\t|$)')

csv.field_size_limit(max(MAX_LINE, csv.field_size_limit()))


@dataclass(frozen=True)
class Sheet:
    """Rows of equal width, from the header (if there is one) down. Cells are trimmed."""

    source: Input
    rows: list[Row]

    @property
    def header(self) -> list[str]:
        return self.rows[0][1]

    @cached_property
    def _places(self) -> dict[str, list[int]]:
        places: dict[str, list[int]] = {}
        for place, cell in enumerate(self.header):
            places.setdefault(header_key(cell), []).append(place)
        return places

    def column(self, names: Collection[str]) -> int | None:
        """The place of the first of `names` that the header has, in any letter case."""
        for name in map(header_key, names):
            if len(places := self._places.get(name, [])) > 1:
                raise InputError(self.source, self.rows[0][0], f"two columns are called {name!r}.")
            if places:
                return places[0]
        return None

    def require(self, given: str | None, usual: Sequence[str], flag: str = "") -> int:
        names = usual if given is None else [given]
        place = self.column(names)
        if place is None:
            raise InputError(
                self.source,
                self.rows[0][0],
                f"no column is called {names[0]!r}; the header has "
                f"{', '.join(repr(cell[:30]) for cell in self.header[:12])}. "
                + (f"Name one with {flag}." if flag else "Add or rename a column."),
            )
        return place


def header_key(cell: str) -> str:
    return re.sub(r"[\s_\-]+", "", cell.casefold().lstrip("#")) or cell


def unquote(cell: str) -> str:
    """`cell` without its CSV quoting, if it is well-formed; else as it is."""
    quoted = cell[:1] == '"' and _QUOTED.fullmatch(cell)
    return quoted[1].replace('""', '"') if quoted else cell


def split_rows(source: Input, lines: list[str], line_counts: LineCounts) -> list[Row]:
    """The rows that have something in them; the others are dropped in `line_counts`."""
    declared = re.fullmatch(r'"?sep=(.)"?', lines[0], re.I) if lines else None
    if declared:
        lines = ["", *lines[1:]]
    rows = _rows(source, lines, declared[1] if declared else find_separator(lines))
    filled = [(line, cells) for line, cells in rows if any(cells)]
    line_counts.drop("empty", len(rows) - len(filled))
    if not filled:
        raise InputError(source, None, "the file is empty.")
    if _ends_in_a_total([cells for _, cells in filled]):
        raise InputError(source, filled[-1][0], TOTAL_ROW)
    return filled


def is_total_name(cell: str) -> bool:
    return bool(re.fullmatch(r"(grand total|totals?|sum)( \w+)?:?", cell, re.I))


def _ends_in_a_total(rows: list[list[str]]) -> bool:
    """Whether the last row is called a total, and one of its numbers is the sum of those above."""

    def number(cell: str) -> float:
        return float(cell.replace(",", ".")) if re.fullmatch(r"-?\d+([.,]\d+)?", cell) else 0

    *above, last = rows
    if len(above) < 2 or not any(map(is_total_name, last)):
        return False
    return any(
        math.isclose(total, sum(number(cells[c]) for cells in above if c < len(cells)))
        for c, total in enumerate(map(number, last))
        if total
    )


def find_header(rows: list[Row], *columns: Collection[str]) -> int | None:
    """The place of the first row, near the top, that has one of the names of each of `columns`."""
    wanted = [set(map(header_key, names)) for names in columns]
    for place, (_, cells) in enumerate(rows[:20] if wanted else ()):
        if not any(names.isdisjoint(map(header_key, cells)) for names in wanted):
            return place
    return None


def read_sheet(
    source: Input, lines: list[str], line_counts: LineCounts, *columns: Collection[str]
) -> Sheet:
    """Read a table, from the row that names `columns` if there is one.

    Titles and empty rows are dropped in `line_counts`; the caller counts the rest.
    """
    filled = split_rows(source, lines, line_counts)
    if (start := find_header(filled, *columns)) is None:
        start = _first_table_row(filled)
    line_counts.drop("title", start)
    width = max(len(trimmed(filled[start][1])), _usual_width(filled[start:]))
    check_cells(source, len(filled) - start, width)
    for line, cells in filled[start:]:
        if len(cells) != width:
            if any(cells[width:]):
                problem = f"{len(trimmed(cells))} cells where the table has {width}"
                raise InputError(source, line, f"{problem}. Quote cells that hold the separator.")
            cells[:] = cells[:width] + [""] * (width - len(cells))
    return Sheet(source, filled[start:])


def check_cells(source: Input, rows: int, columns: int) -> None:
    if rows * columns > MAX_CELLS:
        problem = f"{rows:,} rows of {columns:,} columns are over the limit of {MAX_CELLS:,} cells."
        raise InputError(source, None, f"{problem} Split the file, or use svmlight.")


def find_separator(lines: list[str]) -> str:
    """The separator that cuts most rows into the same number of cells, two or more."""

    def evenness(separator: str) -> float:
        reader = csv.reader((f"{x}\n" for x in lines if x.strip()), delimiter=separator)
        try:
            widths = [len(cells) for cells in islice(reader, SAMPLE)]
        except csv.Error:
            return 0
        if separator == "\t":  # tabs rarely come with quoting, and a lone quote would derail it
            raw = [x.count("\t") + 1 for x in islice(filter(str.strip, lines), SAMPLE)]
            return max(_share(widths), _share(raw))
        return _share(widths)

    scores = {separator: evenness(separator) for separator in SEPARATORS}
    # A title row can favour a rarer mark by one row; near-ties go by the order of SEPARATORS.
    return next(s for s in SEPARATORS if scores[s] >= 0.75 * max(scores.values()))


def _share(widths: list[int]) -> float:
    counts = Counter(width for width in widths if width > 1)
    return max(counts.values(), default=0) / max(len(widths), 1)


def _rows(source: Input, lines: list[str], separator: str) -> list[Row]:
    if separator == "\t" and not _needs_quoting(lines):
        return [
            (number, [unquote(cell.strip()).strip() for cell in line.split("\t")])
            for number, line in enumerate(lines, 1)
        ]
    reader = csv.reader(
        (f"{x}\n" for x in lines), delimiter=separator, skipinitialspace=True, strict=True
    )
    rows, line = [], 1
    try:
        for cells in reader:
            rows.append((line, [cell.strip() for cell in cells]))
            line = reader.line_num + 1
    except csv.Error as error:
        problem = f'broken quoting ({error}). Inside a quoted cell, write " as "".'
        raise InputError(source, line, problem) from error
    return rows


def _needs_quoting(lines: list[str]) -> bool:
    """Whether a quoted cell of a tab-separated file holds a line break or a tab."""
    tabs = Counter(line.count("\t") for line in lines[:SAMPLE] if "\t" in line)
    usual = max(tabs, key=tabs.__getitem__, default=0)
    return any(
        _opens_a_cell(line) or (line.count("\t") > usual and _QUOTED_TAB.search(line))
        for line in lines
        if '"' in line
    )


def _opens_a_cell(line: str) -> bool:
    """Whether a tab-separated line ends inside a quoted cell that the next line carries on."""
    last = line.rpartition("\t")[2]
    return last[:1] == '"' and len(last) > 1 and '"' not in last[1:].replace('""', "")


def trimmed(cells: list[str]) -> list[str]:
    end = len(cells)
    while end and not cells[end - 1]:
        end -= 1
    return cells[:end]


def _usual_width(rows: list[Row]) -> int:
    return Counter(len(trimmed(cells)) for _, cells in rows[:SAMPLE]).most_common(1)[0][0]


def _first_table_row(rows: list[Row]) -> int:
    """Skip titles: leading rows with one cell, or under half of the usual number."""
    width = _usual_width(rows)
    for place, (_, cells) in enumerate(rows[:20]):
        if sum(map(bool, cells)) >= max(min(2, width), (width + 1) // 2):
            return place
    return 0
