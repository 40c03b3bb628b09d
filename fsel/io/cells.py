"""Cutting delimited text into rows of cells, once its separator and quoting are known."""

import csv
import re
import threading
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache

from fsel.io.inputs import MAX_WHOLE, Input
from fsel.runtime.errors import InputError

MAX_CELLS = 100_000_000  # of a table, empty ones included
QUOTED_CELL = r'"(?:[^"]++|"")*+"'

Row = tuple[int, list[str]]  # the line that it starts on, and its cells

_QUOTED = re.compile(QUOTED_CELL)
_BETWEEN_BLANKS = re.compile(r"[^ \t]+")
_limit_lock = threading.Lock()


@dataclass(frozen=True)
class Dialect:
    separator: str = "\t"  # a space stands for any run of spaces
    quoted: bool = False  # quotes enclose cells, as in CSV; otherwise they are plain characters
    backslashes: bool = False  # a quote inside a quoted cell is \", as R writes it

    def split(self, line: str) -> list[str]:
        """The trimmed cells of a line, with quotes as plain characters."""
        if self.separator == " ":
            return _BETWEEN_BLANKS.findall(line)
        return [cell.strip() for cell in line.split(self.separator)]

    def unquoted(self, line: str) -> list[str] | None:
        """The cells of a line on its own, if quotes count and all of its quotes are well-formed."""
        whole, cell = _line_patterns(self.separator)
        if not self.quoted or not whole.fullmatch(line := line.strip(" ")):
            return None
        return [unquote(found.strip(" ")) for found in cell.findall(line + self.separator)]

    def rows(
        self, source: Input, lines: Iterable[str], first_line: int = 1, strict: bool = True
    ) -> list[Row]:
        """Every row, empty ones too. Without `strict`, broken quoting is read as best it can be."""
        if not self.quoted:
            return list(enumerate(map(self.split, lines), first_line))
        if self.backslashes:
            lines = (line.replace('\\"', '""') for line in lines)
        reader = csv.reader(
            (f"{line}\n" for line in lines),
            delimiter=self.separator,
            skipinitialspace=True,
            strict=strict,
        )
        rows, line = [], first_line
        try:
            with _long_cells_allowed():
                for cells in reader:
                    rows.append((line, [cell.strip() for cell in cells]))
                    line = first_line + reader.line_num
        except csv.Error as error:
            problem = f'broken quoting ({error}). Inside a quoted cell, write " as "".'
            raise InputError(source, line, problem) from error
        return rows


@cache
def _line_patterns(separator: str) -> tuple[re.Pattern[str], re.Pattern[str]]:
    """A line of well-formed cells, and one such cell with the separator after it."""
    mark = re.escape(separator)
    cell = rf'{QUOTED_CELL}|[^"{mark}]*+'
    if separator == " ":
        mark = " ++"
    else:
        cell = rf" *+{QUOTED_CELL} *+|{cell}"
    return re.compile(rf"(?:{cell})(?:{mark}(?:{cell}))*+"), re.compile(rf"({cell}){mark}")


@contextmanager
def _long_cells_allowed() -> Iterator[None]:
    """The csv module has one limit for the whole process, so the caller's is put back."""
    with _limit_lock:
        before = csv.field_size_limit(MAX_WHOLE)
        try:
            yield
        finally:
            csv.field_size_limit(before)


def unquote(cell: str) -> str:
    """`cell` without its CSV quoting, if it is well-formed; else as it is."""
    if cell.startswith('"') and _QUOTED.fullmatch(cell):
        return cell[1:-1].replace('""', '"')
    return cell


def trimmed(cells: list[str]) -> list[str]:
    """`cells` without the empty ones at the end."""
    end = len(cells)
    while end and not cells[end - 1]:
        end -= 1
    return cells[:end]


def usual_width(rows: list[list[str]]) -> int:
    """The number of columns in use, among the rows with the commonest number of cells."""
    counts = Counter(map(len, rows))
    usual = max(counts, key=lambda width: (counts[width], width), default=0)
    if any(len(cells) == usual and any(cells[-1:]) for cells in rows):
        return usual
    return max((len(trimmed(cells)) for cells in rows if len(cells) == usual), default=0)


def check_cells(source: Input, rows: int, columns: int) -> None:
    if rows * columns > MAX_CELLS:
        problem = f"{rows:,} rows of {columns:,} columns are over the limit of {MAX_CELLS:,} cells."
        raise InputError(source, None, f"{problem} Split the file, or use svmlight.")
