"""The one reader of tables: a file of any kind, as named columns of text."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

import polars as pl

from fsel.io import table_files, workbooks
from fsel.io.cells import Dialect, Row
from fsel.io.delimited import read_delimited, read_rows
from fsel.io.inputs import Input
from fsel.io.json_lines import is_json
from fsel.io.layout import (
    ANY_TABLE,
    NO_OPTIONS,
    SKIPPED,
    Expected,
    LayoutOptions,
    find_layout,
    layout_of_rows,
    starts_with_names,
)
from fsel.io.line_counts import LineCounts
from fsel.io.names import ID_COLUMNS, Header, header_key, unnamed
from fsel.runtime.errors import InputError

LABEL_COLUMNS = ("label", "labels", "class", "target", "category", "categories", "sentiment", "topic",
                 "topics", "tags", "y")  # fmt: skip
_BINARY_SUFFIXES = (".parquet", *workbooks.SUFFIXES)
_SUFFIXES = (".csv", ".tsv", ".tab", ".json", ".jsonl", ".ndjson", ".arff", *_BINARY_SUFFIXES)


@dataclass(frozen=True)
class Records:
    """Every column of a table, whether or not the caller expected it."""

    header: Header
    columns: list[pl.Series]  # of text, "" for nothing; or of lists of text
    lines: pl.Series  # where each record starts; in Parquet, its number; null if it has no line
    categorical: frozenset[str] = frozenset()  # columns that the file declares to be categories

    @property
    def source(self) -> Input:
        return self.header.source

    def check(self, bad: pl.Series, problem: str) -> None:
        if bad.any():
            raise self.error(bad.arg_true()[0], problem)

    def error(self, row: int, problem: str) -> InputError:
        if (line := self.lines[row]) is None:
            return InputError(f"{self.source}, {self.names()[row]}", None, problem)
        return InputError(self.source, line, problem)

    def text(self, place: int) -> pl.Series:
        if self.columns[place].dtype != pl.String:
            problem = f"the column {self.header.names[place]!r} holds lists, not single values."
            raise InputError(self.source, None, problem)
        return self.columns[place]

    def rows(self, *places: int | None) -> Iterator[Row]:
        """Each row's line, and its cells at these `places`. The place None gives an empty cell."""
        empty = [""] * len(self.lines)
        columns = [empty if place is None else self.text(place).to_list() for place in places]
        return zip(self.lines.to_list(), map(list, zip(*columns, strict=True)), strict=True)

    def named(self, *names: str) -> pl.Series:
        """The text of the first of these columns that the table has."""
        return self.text(self.header.require(None, names))

    def names(self) -> pl.Series:
        """Each record's id, or else its file and line."""
        if (place := self.header.column(ID_COLUMNS)) is not None:
            return self.text(place)
        return f"{self.source.path.name}:" + self.lines.cast(pl.String)

    def only(self, keep: pl.Series) -> Records:
        """The rows under a mask."""
        if keep.all():
            return self
        columns = [column.filter(keep) for column in self.columns]
        return replace(self, columns=columns, lines=self.lines.filter(keep))

    def with_columns(self, new: Mapping[str, pl.Series]) -> Records:
        """With these columns at the end, in place of any of the same name."""
        keys = set(map(header_key, new))
        kept = [p for p, name in enumerate(self.header.names) if header_key(name) not in keys]
        header = replace(self.header, names=[*(self.header.names[p] for p in kept), *new])
        columns = [*(self.columns[p] for p in kept), *new.values()]
        return replace(self, header=header, columns=columns)

    def groups(self, name: str | None) -> dict[str, pl.Series]:
        if name is None:
            return {}
        column = self.text(self.header.require(name, (), "--group"))
        self.check(column == "", f"the {name!r} cell is empty.")
        return {"group": column}


def is_records(source: Input) -> bool:
    """Whether its name says that this is a table."""
    return source.name.endswith(_SUFFIXES)


def is_binary(source: Input) -> bool:
    """Whether this is a table that cannot be read as text."""
    return source.name.endswith(_BINARY_SUFFIXES)


def is_table(source: Input, expected: Expected) -> bool:
    """Whether text with no telling name, such as a pipe's, is a table and not one text a line.

    `source` is read, so give a pipe as `source.in_memory()`.
    """
    text = source.text()
    declared = is_json(source, text) or table_files.is_arff(source, text)
    return declared or table_files.is_fasttext(text) or starts_with_names(source, text, expected)


def read_records(
    source: Input,
    line_counts: LineCounts,
    expected: Expected = ANY_TABLE,
    options: LayoutOptions = NO_OPTIONS,
) -> Records:
    """Read delimited text, a workbook, JSON, JSON Lines, Parquet, ARFF or fastText's lines."""
    text = "" if is_binary(source) else source.text()
    if table := _declared_table(source, text, line_counts):
        if options.overrules:
            problem = "this format names its own columns. Leave out --separator, --no-header and"
            raise InputError(source, None, f"{problem} --columns.")
        records = Records(Header(source, table.names), *table[1:])
    else:
        records = _laid_out(source, text, line_counts, expected, options)
    if not len(records.lines) or not records.columns:
        raise InputError(source, None, "there are no rows in it.")
    line_counts.kept += len(records.lines)
    return records


def _declared_table(source: Input, text: str, line_counts: LineCounts) -> table_files.Table | None:
    if source.name.endswith(".parquet"):
        return table_files.read_parquet(source)
    if is_json(source, text):
        return table_files.read_json(source, text)
    if table_files.is_arff(source, text):
        return table_files.read_arff(source, text, line_counts)
    if table_files.is_fasttext(text):
        return table_files.read_fasttext(source, text, line_counts)
    return None


def _laid_out(
    source: Input, text: str, line_counts: LineCounts, expected: Expected, options: LayoutOptions
) -> Records:
    if source.name.endswith(workbooks.SUFFIXES):
        rows = workbooks.read_workbook(source)
        layout = layout_of_rows(source, rows, Dialect(), expected, options)
        below = [row for row in rows if row[0] > layout.skip]
        columns, lines = read_rows(below, layout, expected.ragged, line_counts)
    else:
        layout = find_layout(source, text, expected, options)
        columns, lines = read_delimited(text, layout, expected.ragged, line_counts)
    headers = int(layout.header.line is not None)
    line_counts.drop("title", layout.titles)
    line_counts.drop("header", headers)
    line_counts.drop("empty", layout.skip - layout.titles - headers)
    names = layout.header.names
    names = names + [unnamed(place) for place in range(len(names), len(columns))]
    wanted = [p for p, name in enumerate(names) if name != SKIPPED or name not in options.columns]
    header = Header(source, [names[place] for place in wanted], layout.header.line)
    return Records(header, [columns[place] for place in wanted], lines)
