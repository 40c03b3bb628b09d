"""The rows of a delimited file or a spreadsheet as columns of text, once the layout is known."""

import math
from itertools import chain

import polars as pl
lazy import numpy as np

from fsel.io.cells import Row, check_cells, trimmed
from fsel.io.inputs import split_lines
from fsel.io.layout import Layout
from fsel.io.line_counts import LineCounts
from fsel.io.total_rows import TOTAL_ROW, is_total_name
from fsel.runtime.errors import InputError
from fsel.runtime.progress import log

FEWEST_FOR_POLARS = 400  # lines; with fewer, its cost for each column outweighs its speed
_ASCII_BLANKS = b" \t\v\f"
_SIGNATURES = (b"x", b"\xef")  # Polars may take these first bytes for those of zlib or of a BOM

Body = tuple[list[pl.Series], pl.Series]  # the columns, and the line where each row starts


def read_delimited(text: str, layout: Layout, ragged: bool, line_counts: LineCounts) -> Body:
    """Polars reads a long, clean file. Python's csv is more forgiving, and names a bad line."""
    if body := _read_clean(text, layout):
        return _data_rows(*body, layout, line_counts)
    lines = split_lines(text)[layout.skip :]
    rows = layout.dialect.rows(layout.header.source, lines, layout.skip + 1)
    return read_rows(rows, layout, ragged, line_counts)


def read_rows(rows: list[Row], layout: Layout, ragged: bool, line_counts: LineCounts) -> Body:
    """Rows that are cut already. Where they may be `ragged`, surplus cells make further columns."""
    source, width = layout.header.source, len(layout.header.names)
    filled = [row for row in rows if any(row[1])]
    line_counts.drop("empty", len(rows) - len(filled))
    uneven = [(line, cells) for line, cells in filled if len(cells) != width]
    if ragged:
        width = max([width, *(len(trimmed(cells)) for _, cells in uneven)])
    check_cells(source, len(filled), width)
    if not ragged:
        _check_widths(uneven, layout)
    for _, cells in filled:
        if len(cells) != width:
            cells[:] = cells[:width] + [""] * (width - len(cells))
    # One Series cut into slices costs far less than a Series for each of many columns.
    by_column = chain.from_iterable(zip(*(cells for _, cells in filled), strict=True))
    every, height = pl.Series(list(by_column), dtype=pl.String), len(filled)
    columns = [every.slice(place * height, height) for place in range(width)]
    lines = pl.Series([line for line, _ in filled], dtype=pl.Int64)
    return _data_rows(columns, lines, layout, line_counts)


def _check_widths(uneven: list[Row], layout: Layout) -> None:
    """Editors drop empty cells at the end of a line. A lone cell, though, is a stray line."""
    source, width = layout.header.source, len(layout.header.names)
    for line, cells in uneven:
        if any(cells[width:]):
            problem = f"{len(trimmed(cells))} cells where the table has {width}."
            raise InputError(source, line, f"{problem} Quote cells that hold the separator.")
        if len(cells) == 1:
            problem = f"one cell, {cells[0]!r:.40}, where the table has {width}."
            raise InputError(source, line, f"{problem} Complete the row, or remove it.")
    if short := [line for line, cells in uneven if len(cells) < width]:
        note = "%s: rows that end early, as in line %d, get empty cells (%d in all)."
        log.info(note, source, short[0], len(short))


def _read_clean(text: str, layout: Layout) -> Body | None:
    """None unless the file is long, every row is whole, and the quoting is RFC 4180's to the letter.

    The data is looked at from `start` on, since a copy of it takes as long as Polars' parsing.
    """
    dialect, width, start = layout.dialect, len(layout.header.names), 0
    mark, line_count = dialect.separator, text.count("\n") + (text[-1:] != "\n") - layout.skip
    if line_count < FEWEST_FOR_POLARS or mark == " " or not mark.isascii() or dialect.backslashes:
        return None
    data = text.encode()
    for _ in range(layout.skip):
        start = data.find(b"\n", start) + 1 or len(data)
    quoted = dialect.quoted and data.find(b'"', start) >= 0
    if quoted and not _is_standard(data, start, mark):
        return None
    check_cells(layout.header.source, line_count, width)
    if (frame := _parsed(data, layout, quoted)) is None:
        return None
    starts = pl.int_range(len(frame), eager=True)
    if len(frame) != line_count:
        inner = _count_in_rows(frame, "\n").cast(pl.Int64)
        if len(frame) + inner.sum() != line_count:
            return None
        starts += inner.cum_sum() - inner
    if (frame[:, -1] == "").any():  # Polars fills up a short row without a word
        marks = data.count(mark.encode(), start)
        marks -= int(_count_in_rows(frame, mark).sum()) if quoted else 0
        lacking = len(frame) * (width - 1) - marks
        if lacking and lacking != _empty_lines(data[start:], starts) * (width - 1):
            return None
    blanks = _ASCII_BLANKS.replace(mark.encode(), b"")
    if quoted or not text.isascii() or any(data.find(blank, start) >= 0 for blank in blanks):
        frame = frame.select(pl.all().str.strip_chars())
    return frame.get_columns(), starts + (layout.skip + 1)


def _parsed(data: bytes, layout: Layout, quoted: bool) -> pl.DataFrame | None:
    before = b"-\n" if data.startswith(_SIGNATURES) else b""
    after = b"" if data.endswith(b"\n") else b"\n"
    try:
        return pl.read_csv(
            before + data + after,
            has_header=False,
            skip_lines=layout.skip + bool(before),
            separator=layout.dialect.separator,
            quote_char='"' if quoted else None,
            schema=dict.fromkeys(map(str, range(len(layout.header.names))), pl.String),
        ).fill_null("")
    except pl.exceptions.PolarsError:
        return None


def _empty_lines(data: bytes, among: pl.Series) -> int:
    """How many of the lines at these places have nothing, not even a separator."""
    lines = pl.Series([data.decode()]).str.split("\n")[0]
    return int((lines.gather(among) == "").sum())


def _is_standard(data: bytes, start: int, separator: str) -> bool:
    """Whether every quote from `start` on opens a cell, closes one or is doubled in one."""
    codes = np.frombuffer(data, np.uint8, offset=start)
    quotes = np.flatnonzero(codes == ord('"'))
    # Every second quote opens, and the others close. At either end, a quote is its own neighbour.
    outside = codes.take(np.concatenate([quotes[::2] - 1, quotes[1::2] + 1]), mode="clip")
    return len(quotes) % 2 == 0 and not outside.tobytes().translate(
        None, f'{separator}\n"'.encode()
    )


def _count_in_rows(frame: pl.DataFrame, character: str) -> pl.Series:
    return frame.select(pl.all().str.count_matches(character, literal=True)).sum_horizontal()


def _rows_of(columns: list[pl.Series], cells: list[str], among: pl.Series) -> pl.Series:
    """The places of the rows, `among` those marked, that have just these cells."""
    places = among.arg_true()
    for column, cell in zip(columns, cells, strict=False):
        if places.is_empty():
            break
        places = places.filter(column.gather(places) == cell)
    return places


def _data_rows(
    columns: list[pl.Series], lines: pl.Series, layout: Layout, line_counts: LineCounts
) -> Body:
    """Without empty rows, and the repeats of the header that joined files have."""
    header, keep = layout.header, pl.repeat(True, len(lines), eager=True)
    unwanted = {"empty": [""] * len(columns)} | ({"header": header.names} if header.line else {})
    for reason, cells in unwanted.items():
        places = _rows_of(columns, cells, columns[0] == cells[0])
        line_counts.drop(reason, len(places))
        keep.scatter(places, False)
    if not keep.all():
        columns, lines = [column.filter(keep) for column in columns], lines.filter(keep)
    if len(lines) > 2 and _ends_in_a_total(columns):
        raise InputError(header.source, lines[-1], TOTAL_ROW)
    return columns, lines


def _ends_in_a_total(columns: list[pl.Series]) -> bool:
    """Whether the last row is called a total, and one of its numbers is the sum of those above."""
    if not any(is_total_name(column[-1]) for column in columns):
        return False
    for column in columns:
        numbers = column.str.replace(",", ".").cast(pl.Float64, strict=False)
        if numbers[-1] and math.isclose(numbers[-1], numbers[:-1].sum()):
            return True
    return False
