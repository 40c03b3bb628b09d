"""A long table that follows the CSV standard to the letter, which Polars can read at once.

Its top goes through `sheets`, as every table's does. Anything else that is odd about a file
leaves all of it to `sheets`, which is slower, more forgiving, and names the line at fault.
"""

import re

import polars as pl

from fsel.io import sheets
from fsel.io.inputs import Input
from fsel.io.line_counts import LineCounts

TOP = 2 * sheets.SAMPLE  # lines


def read_regular(
    source: Input, text: str, line_counts: LineCounts
) -> tuple[sheets.Row, pl.DataFrame] | None:
    """The header, and a frame of `line` and the cells below it, without titles and empty rows."""
    cut = re.match(rf"(?:[^\n]*\n){{{TOP}}}", text)
    top = cut[0].split("\n") if cut else []
    mark = sheets.find_separator(top)
    if not top or "sep=" in top[0].lower() or not _is_standard(text, mark):
        return None
    quotes = sum(line.count('"') for line in top)
    while quotes % 2:  # not inside a cell
        quotes -= top.pop().count('"')
    if not any(line.strip(f" {mark}") for line in top) or sheets.find_separator(top) != mark:
        return None
    (first, header), *_ = sheets.read_sheet(source, top, LineCounts()).rows
    above = top[: first - 1]
    body = text[sum(len(line) + 1 for line in above) :].removesuffix("\n") + "\n"
    lines = body.count("\n")
    sheets.check_cells(source, lines, len(header))
    try:
        cells = pl.read_csv(
            f"-\n{body}".encode(),  # Polars takes some first bytes for a compressed file's
            has_header=False,
            skip_lines=1,
            separator=mark,
            schema=dict.fromkeys(map(str, range(len(header))), pl.String),
        ).fill_null("")
    except pl.exceptions.PolarsError:
        return None
    breaks = pl.sum_horizontal(pl.all().str.count_matches("\n", literal=True))
    heights = pl.repeat(1, pl.len(), dtype=pl.Int64) + (breaks if len(cells) < lines else 0)
    cells = cells.select(
        pl.all().str.strip_chars(), line=heights.cum_sum() - heights + first, height=heights
    )
    rows = cells.filter(pl.any_horizontal(pl.exclude("line", "height") != "")).drop("height")
    if cells["height"].sum() != lines or any(map(sheets.is_total_name, rows.row(-1)[:-1])):
        return None
    titles = sum(bool(line.strip(f" {mark}")) for line in above)
    line_counts.drop("title", titles)
    line_counts.drop("empty", len(above) - titles + len(cells) - len(rows))
    return (first, header), rows[1:]


def _is_standard(text: str, separator: str) -> bool:
    """Whether every quote opens a cell, closes one or is doubled in one, as RFC 4180 has it."""
    if '"' not in text or separator == "\t":  # beside tabs, a quote is mostly a plain character
        return '"' not in text
    cell = rf'(?:"(?:[^"]|"")*"|[^"{separator}\n]*)'
    return pl.Series([text]).str.contains(rf"\A{cell}(?:[{separator}\n]{cell})*\z")[0]
