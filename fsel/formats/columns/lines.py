"""Telling tokens from comments, sentence breaks and the other lines of a file."""

import re
from dataclasses import dataclass

import polars as pl

from fsel.formats.columns.cells import CONLL_WIDTH, evened, split
from fsel.formats.columns.layout import CORPUS, DOCUMENT_MARK, is_annotated, layout_of
from fsel.formats.columns.names import role_of
from fsel.formats.columns.repeats import Lines
from fsel.io.cells import Dialect
from fsel.io.inputs import Input
from fsel.io.layout import Expected, Layout
from fsel.io.line_counts import LineCounts
from fsel.io.names import Header
from fsel.linguistics import chunks
from fsel.runtime.errors import InputError
from fsel.spec.options.layout import NO_OPTIONS, LayoutOptions

SAMPLE = 5000  # tokens, from which a column is judged
FEW_ROWS = 100  # which show what a token's line looks like
NOT_A_WORD = "multiword token or empty node"

_RANGE = r"^\d+[-.]\d+$"  # CoNLL-U's id of such a line
_METADATA = re.compile(r"# ?\w[\w. ]*=|# \w+: ")


@dataclass(frozen=True)
class Columns:
    """A file's tokens, as cells of text."""

    header: Header  # with no names, if neither the file nor the user gives any
    dialect: Dialect
    text_ids: pl.Series  # for every line of the file, its row in `texts`
    rows: pl.DataFrame  # for each token: its `line` from 1, `sentence` from 0, and `text_id`
    texts: pl.DataFrame  # for each distinct line: its `text`, and how many cells are `filled`
    cells: list[pl.Series]
    numbered: bool  # whether the first column counts each sentence's tokens

    @property
    def source(self) -> Input:
        return self.header.source

    def check(self, bad: pl.Series, problem: str, shown: pl.Series) -> None:
        """Raise at the first row where `bad` holds."""
        if bad.any():
            row = bad.fill_null(False).arg_true()[0]
            raise InputError(self.source, self.rows["line"][row], f"{shown[row]!r:.40} {problem}")

    def check_labels(self, labels: pl.Series, advice: str) -> None:
        if wrong := [label for label in labels.drop_nulls().unique() if not chunks.parse(label)]:
            problem = f"is not a chunk label such as B-NP, 1-NP or O. {advice}"
            self.check(labels.is_in(wrong), problem, labels)

    def lines_with(self, name: str, values: pl.Series) -> pl.Series:
        """Every line of the file, with one more column. `values` is null where a line is no token."""
        mark, value = self.dialect.separator, pl.col.value
        if self.dialect.quoted:
            in_quotes = '"' + value.str.replace_all('"', '""') + '"'
            value = pl.when(value.str.contains_any([mark, '"'])).then(in_quotes).otherwise(value)
        marks = pl.lit(mark * (len(self.cells) + 1)).str.slice(pl.col.filled)
        start, text = pl.col.text.str.strip_chars_end(f" \t{mark}"), pl.col.text
        if self.header.line:
            is_header = text == self.texts["text"][self.text_ids[self.header.line - 1]]
            text = pl.when(is_header).then(start + mark + name).otherwise(text)
        # A line that is a comment in one place may be a token in another.
        starts = pl.concat([self.texts.select(text=x) for x in (text, start + marks)])["text"]
        places = self.text_ids + values.is_not_null().cast(pl.UInt32) * len(self.texts)
        parts = pl.LazyFrame({"text": starts.rechunk().gather(places), "value": values})
        line = pl.concat_str("text", value, ignore_nulls=True)
        return parts.select(line).collect(engine="streaming").to_series()  # on all cores


def read_columns(
    source: Input,
    line_counts: LineCounts,
    options: LayoutOptions = NO_OPTIONS,
    expected: Expected = CORPUS,
    lines: list[str] | None = None,
) -> Columns:
    """Cut the lines into cells, and drop what is not a token."""
    every = Lines.of(source, lines)
    layout = layout_of(source, every, expected, options)
    texts = every.texts.to_frame().with_columns(cells=split(every.texts, layout.dialect))
    texts = texts.with_columns(filled=pl.col.cells.list.len(), first=pl.col.cells.list.first())
    rows, names = _filled_rows(every, texts, layout, line_counts), layout.header.names
    has_hash = texts["first"].str.starts_with("#").gather(rows["text_id"])
    sample = _with_texts(rows[(~has_hash).arg_true().head(SAMPLE)], texts)
    numbered = _counts_tokens(sample) and (not names or role_of(names[0]) == "id")
    is_comment = has_hash if numbered else _comments(rows, texts, has_hash, sample)
    rows = _without(rows, is_comment, "comment", line_counts)
    if numbered:
        is_range = texts["first"].str.contains(_RANGE).gather(rows["text_id"])
        rows = _without(rows, is_range, NOT_A_WORD, line_counts)
    texts, width = evened(rows, texts, layout.header, layout.dialect, numbered)
    line_counts.kept += len(rows)
    cells = texts.select(
        pl.col.cells.list.get(place, null_on_oob=True).fill_null("").alias(str(place))
        for place in range(width)
    )[rows["text_id"]].get_columns()
    rows = rows.with_columns(pl.col.sentence.rle_id().cast(pl.Int32))
    texts = texts.select("text", "filled")
    return Columns(layout.header, layout.dialect, every.text_ids, rows, texts, cells, numbered)


def _filled_rows(
    lines: Lines, texts: pl.DataFrame, layout: Layout, line_counts: LineCounts
) -> pl.DataFrame:
    """The lines that are tokens or comments. Each of the others ends a `sentence`."""
    header = lines.every[layout.header.line - 1] if layout.header.line else None
    is_empty, repeats_header, is_mark = texts.select(
        empty=(pl.col.filled <= 1) & (pl.col.first.fill_null("") == ""),
        header=pl.col.text.eq_missing(header),  # as in files that were joined
        mark=pl.col.text.str.contains(DOCUMENT_MARK),
    )[lines.text_ids]
    rows = lines.text_ids.to_frame("text_id").with_columns(line=pl.int_range(1, pl.len() + 1))
    is_title = ~is_empty & (repeats_header | (rows["line"] <= layout.skip))
    is_break = is_empty | is_title | is_mark
    line_counts.drop("empty", int(is_empty.sum()))
    line_counts.drop("title or header", int(is_title.sum()))
    line_counts.drop("document mark", int((is_mark & ~is_title).sum()))
    return rows.with_columns(sentence=is_break.cum_sum()).filter(~is_break)


def _with_texts(rows: pl.DataFrame, texts: pl.DataFrame) -> pl.DataFrame:
    return rows.hstack(texts[rows["text_id"]])


def _without(rows: pl.DataFrame, these: pl.Series, reason: str, counts: LineCounts) -> pl.DataFrame:
    counts.drop(reason, int(these.sum()))
    return rows.filter(~these) if these.any() else rows


def _counts_tokens(sample: pl.DataFrame) -> bool:
    """Whether the first cells are ids: numbers that start at 0 or 1 and go up by one."""
    rows = sample.filter(~pl.col.first.str.contains(_RANGE))
    if rows.is_empty() or rows["filled"].max() == 1:
        return False
    number = pl.col.first.cast(pl.Int64, strict=False)
    starts = pl.col.sentence.is_first_distinct() | (pl.col.filled >= CONLL_WIDTH)
    in_order = (number == number.shift() + 1).fill_null(False) | (starts & (number <= 1))
    return rows.select(in_order.fill_null(False).mean()).item() > 0.8


def _comments(
    rows: pl.DataFrame, texts: pl.DataFrame, has_hash: pl.Series, sample: pl.DataFrame
) -> pl.Series:
    """Which rows are comments, in a file where `#` and `#hashtag` may also be tokens."""
    if not has_hash.any():
        return has_hash
    tokens = (sample if len(sample) else _with_texts(rows, texts))["cells"].head(FEW_ROWS).to_list()
    widths, last_cells = set(map(len, tokens)), set(sample["cells"].list.last())
    annotated = {n for cells in tokens for n in range(1, len(cells)) if is_annotated([cells[n]])}
    last_with_tokens = pl.when(~has_hash).then("sentence").forward_fill()
    rows = rows.with_columns(above_tokens=pl.col.sentence.ne_missing(last_with_tokens))

    def is_comment(text: str, cells: list[str], above_tokens: bool) -> bool:
        if _METADATA.match(text) or cells[0].startswith("# "):
            return True
        has_annotation = is_annotated([cell for n, cell in enumerate(cells) if n in annotated])
        if len(cells) not in widths:  # a token with a fault is kept, so that it is reported
            return not has_annotation or (above_tokens and text.startswith("# "))
        like_a_token = has_annotation or "#" in cells[1:] or cells[-1] in last_cells
        return above_tokens and cells[0] == "#" and len(cells) > 1 and not like_a_token

    suspects = _with_texts(rows.filter(has_hash), texts).select("text", "cells", "above_tokens")
    found = [is_comment(*row) for row in suspects.iter_rows()]
    return has_hash.clone().scatter(has_hash.arg_true(), found)
