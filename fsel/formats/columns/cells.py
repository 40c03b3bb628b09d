"""Cutting lines into cells, and finding how many a token has."""

import numpy as np
import polars as pl

from fsel.io.cells import Dialect, trimmed
from fsel.io.names import Header
from fsel.runtime.errors import InputError

MAX_WIDTH = 1000  # columns
CONLL_WIDTH = 8  # the fewest columns of a CoNLL dependency file
CONLL_2009_WIDTH = 13  # with no predicate; each one in the sentence adds a column


def split(lines: pl.Series, dialect: Dialect) -> pl.Series:
    """Each line's cells, without the empty ones at its end."""
    mark = dialect.separator
    if mark == " " and lines.str.contains(r"^ |\t|  | $").any():
        cells = lines.str.extract_all(r"[^ \t]+")
    elif mark == " ":
        cells = lines.str.split(" ")  # three times as fast
    else:
        tidy = lines.str.strip_chars_end(f" \t{mark}").str.strip_chars_start(" ")
        if tidy.str.contains_any([f" {mark}", f"{mark} "]).any():
            tidy = tidy.str.replace_all(rf" *(\x{ord(mark):02x}) *", "$1")
        cells = tidy.str.split(mark)
    if not dialect.quoted or not (has_quote := lines.str.contains('"', literal=True)).any():
        return cells
    unquoted = [trimmed(dialect.unquoted(x) or dialect.split(x)) for x in lines.filter(has_quote)]
    # A Series of lists cannot be changed in place, so the new rows are picked from its end.
    places = np.arange(len(cells))
    places[has_quote.to_numpy()] = len(cells) + np.arange(len(unquoted))
    return pl.concat([cells, pl.Series(unquoted, dtype=cells.dtype)]).gather(places)


def evened(
    rows: pl.DataFrame, texts: pl.DataFrame, header: Header, dialect: Dialect, numbered: bool
) -> tuple[pl.DataFrame, int]:
    """The `texts` of the rows, and their width.

    A row may end in empty cells, if it has their separators.
    """
    source, named, ids = header.source, len(header.names), rows["text_id"]
    if rows.is_empty():
        return texts, named or 1
    filled = written = texts["filled"].gather(ids).to_numpy()
    if max(filled.max(), named) > MAX_WIDTH:
        problem = f"over the limit of {MAX_WIDTH} columns. Write one token a line."
        raise InputError(source, rows["line"][int(filled.argmax())], problem)
    may_vary = numbered and filled.min() >= CONLL_2009_WIDTH
    if (may_vary or filled.min() == filled.max()) and named in (0, filled.max()):
        return texts, int(filled.max())
    if dialect.separator != " ":
        separators = texts["text"].str.count_matches(dialect.separator, literal=True)
        written = separators.gather(ids).to_numpy() + 1
    width = named or max(_commonest(filled), min(_commonest(written), int(filled.max())))
    if dialect.separator == " ":
        texts = _with_blank_tokens(texts, ids, width)
        filled = written = texts["filled"].gather(ids).to_numpy()
    if (uneven := (filled > width) | (written < width)).any():
        row = int(uneven.argmax())
        others = f"the other lines have {width}."
        if named and uneven.all():
            others = f"{width} are named. Name each, or skip one with _ in --columns."
        raise InputError(source, rows["line"][row], f"{filled[row]} columns where {others}")
    return texts, width


def _commonest(widths: np.ndarray) -> int:
    """Of two that are as common, the greater."""
    counts = np.bincount(widths)
    return int(np.flatnonzero(counts == counts.max())[-1])


def _with_blank_tokens(texts: pl.DataFrame, ids: pl.Series, width: int) -> pl.DataFrame:
    """Where spaces separate, a token that is a space leaves an indented line one cell short."""
    is_indented = texts["text"].str.starts_with(" ")
    if 2 * is_indented.gather(ids).sum() > len(ids):
        return texts
    is_blank = is_indented & (texts["filled"] == width - 1)
    longer = pl.concat_list(pl.lit(""), "cells")
    return texts.with_columns(
        cells=pl.when(is_blank).then(longer).otherwise("cells"), filled=pl.col.filled + is_blank
    )
