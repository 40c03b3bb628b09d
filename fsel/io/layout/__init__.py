"""The one place that works out a delimited file's layout. docs/layouts.md states its rules.

It needs only the file's first lines and the standard library, so readers that stream use it too.
"""

import re
from dataclasses import dataclass

from fsel.io.cells import Dialect, Row, trimmed
from fsel.io.inputs import Input
from fsel.io.layout import naming
from fsel.io.layout.expected import ANY_TABLE, Expected
from fsel.io.layout.header import TOP, find_header
from fsel.io.layout.quoting import find_quoting
from fsel.io.layout.separator import DECLARATION, MARKS, find_separator
from fsel.io.names import Header
from fsel.runtime.errors import InputError
from fsel.runtime.progress import log
from fsel.spec.options.layout import NO_OPTIONS, SKIPPED, LayoutOptions

__all__ = [
    "ANY_TABLE",
    "NO_OPTIONS",
    "SKIPPED",
    "Expected",
    "Layout",
    "LayoutOptions",
    "find_layout",
    "find_separator",
    "layout_of_rows",
    "sample_of",
    "starts_with_names",
]

SAMPLE_LINES = 500
SAMPLE_CHARACTERS = 200_000  # long lines make a shorter sample
_NAME = re.compile(r"(\S+( \S+){0,3}(?<![.!?]))?")  # a few words, and no sentence


@dataclass(frozen=True)
class Layout:
    dialect: Dialect
    header: Header  # with a name for every column, whether or not the file has a header
    titles: int  # filled rows above the header, or above the data
    skip: int  # lines before the data: titles, empty lines and the header


def sample_of(text: str) -> list[str]:
    """The first lines of `text`, from which all but the quoting is judged."""
    lines: list[str] = []
    start = filled = 0
    while start < len(text) and filled < SAMPLE_LINES:
        if start > SAMPLE_CHARACTERS and filled > TOP:
            break
        end = text.find("\n", start)
        end = len(text) if end < 0 else end
        lines.append(text[start:end])
        if end > start:
            filled += 1
        start = end + 1
    return lines


def find_layout(
    source: Input, text: str, expected: Expected = ANY_TABLE, options: LayoutOptions = NO_OPTIONS
) -> Layout:
    """The layout of `text`: the whole file or its first lines, with line feeds as line ends."""
    sample = sample_of(text)
    separator = find_separator(source, sample, expected, options) or "\t"
    if separator == " " and expected.headed and not options.separator:
        log.info("%s: the cells are taken to be separated by spaces. See --separator.", source)
    dialect = find_quoting(source, text, separator, expected, options)
    if sample and DECLARATION.fullmatch(sample[0]):
        sample[0] = ""
    rows = dialect.rows(source, sample, strict=False)  # the sample may end inside a quoted cell
    return layout_of_rows(source, rows, dialect, expected, options)


def layout_of_rows(
    source: Input, rows: list[Row], dialect: Dialect, expected: Expected, options: LayoutOptions
) -> Layout:
    """As `find_layout`, for rows that are cut into cells already, such as a spreadsheet's."""
    filled = [row for row in rows if any(row[1])][:SAMPLE_LINES]
    if not filled:
        raise InputError(source, None, "the file is empty.")
    titles, has_header = find_header(source, filled, expected, options)
    line, first = filled[titles]
    if titles:
        title = " ".join(trimmed(filled[0][1]))
        log.info("%s: the table starts in line %d, below the title %.60r.", source, line, title)
    data = [cells for _, cells in filled[titles + 1 if has_header else titles :]]
    if options.columns:
        names = naming.given_names(source, line, data, expected, options)
    elif has_header and (expected.named_in(first) >= expected.needed or not data):
        names = naming.header_names(source, line, first, data, dialect, expected)
    else:
        names = naming.assumed_names(source, line, data, expected)
    if not has_header:
        return Layout(dialect, Header(source, names), titles, line - 1)
    is_foreign = expected.named_in(first) < max(expected.needed, 1) and not expected.headed
    is_renamed = bool(options.columns) and names != trimmed(first)
    if is_renamed or (is_foreign and not options.columns):
        note = "%s: line %d is taken for a header. If it is data, give --no-header."
        log.info(note, source, line)
    skip = next((start - 1 for start, _ in rows if start > line), line + "".join(first).count("\n"))
    return Layout(dialect, Header(source, names, line), titles, skip)


def starts_with_names(source: Input, text: str, expected: Expected) -> bool:
    """Whether `text` has a header of several names near its top, with an expected one among them.

    Prose has commas too, so below the first line the names must head rows of their own width.
    """
    lines = [line for line in sample_of(text) if line.strip()]
    for mark in MARKS:
        rows = [cells for _, cells in Dialect(mark, quoted=True).rows(source, lines, strict=False)]
        for place, cells in enumerate(rows[:TOP]):
            are_names = len(cells) > 1 and all(map(_NAME.fullmatch, cells))
            heads_rows = len(rows) > place + 2 and {len(x) for x in rows[place:]} == {len(cells)}
            if are_names and expected.named_in(cells) and (place == 0 or heads_rows):
                return True
    return False
