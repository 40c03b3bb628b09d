"""A table with named columns, from CSV, TSV, JSON, JSON Lines or Parquet, all as text."""

import io
import json
from dataclasses import dataclass
from typing import Any

import polars as pl

from fsel.io import sheets
from fsel.io.inputs import Input, split_lines
from fsel.io.json_lines import is_json, json_text, json_values
from fsel.io.line_counts import LineCounts
from fsel.io.regular import read_regular
from fsel.runtime.errors import InputError

LABEL_COLUMNS = ("label", "labels", "class", "target", "category", "categories", "sentiment", "topic",
                 "topics", "tags", "y")  # fmt: skip
_SUFFIXES = (".csv", ".tsv", ".tab", ".json", ".jsonl", ".ndjson", ".parquet")


@dataclass(frozen=True)
class Records:
    sheet: sheets.Sheet  # the header alone
    columns: list[pl.Series]  # of text, "" for nothing; or of lists of text
    lines: pl.Series  # where each record starts; in Parquet, its number

    def check(self, bad: pl.Series, problem: str) -> None:
        if bad.any():
            raise InputError(self.sheet.source, self.lines[bad.arg_true()[0]], problem)

    def text(self, place: int) -> pl.Series:
        if self.columns[place].dtype != pl.String:
            problem = f"the column {self.sheet.header[place]!r} holds lists, not single values."
            raise InputError(self.sheet.source, None, problem)
        return self.columns[place]

    def named(self, *names: str) -> pl.Series:
        """The text of the first of these columns that the table has."""
        return self.text(self.sheet.require(None, names))

    def names(self) -> pl.Series:
        """Each record's id, or else its file and line."""
        if (place := self.sheet.column(sheets.ID_COLUMNS)) is not None:
            return self.text(place)
        return f"{self.sheet.source.path.name}:" + self.lines.cast(pl.String)

    def labels(self, place: int, separator: str | None) -> pl.Series:
        """`label`; or `labels`, where the cells are lists or `separator` parts them."""
        column = self.columns[place]
        if separator and column.dtype == pl.String:
            column = column.str.split(separator)
        if column.dtype == pl.String:
            self.check(
                column == "",
                f"the {self.sheet.header[place]!r} cell is empty. Label or drop the row.",
            )
            return column.alias("label")
        item = pl.element().str.strip_chars()
        return column.list.eval(item.filter(item != "")).alias("labels")

    def groups(self, name: str | None) -> dict[str, pl.Series]:
        if name is None:
            return {}
        column = self.text(self.sheet.require(name, (), "--group"))
        self.check(column == "", f"the {name!r} cell is empty.")
        return {"group": column}


def is_records(source: Input) -> bool:
    return source.name.endswith(_SUFFIXES)


def read_records(source: Input, line_counts: LineCounts) -> Records:
    if source.name.endswith(".parquet"):
        header, columns = _parquet(source)
        first, lines = 1, pl.int_range(1, len(columns[0]) + 1, eager=True)
    elif is_json(source, text := source.data_text()):
        first, (header, columns, lines) = 1, _json(source, text)
    else:
        (first, header), rows = read_regular(source, text, line_counts) or _delimited(
            source, text, line_counts
        )
        if not header[-1]:  # as R writes row names; the names would be one column off
            raise InputError(source, first, "the header has too few names. Name every column.")
        repeats = pl.all_horizontal(pl.col(str(c)) == name for c, name in enumerate(header))
        data = rows.filter(~repeats)  # files that were joined
        line_counts.drop("header", 1 + len(rows) - len(data))
        *columns, lines = data.get_columns()
    if not len(lines):
        raise InputError(source, None, "there are no rows in it.")
    line_counts.kept += len(lines)
    return Records(sheets.Sheet(source, [(first, header)]), columns, lines)


def _delimited(
    source: Input, text: str, line_counts: LineCounts
) -> tuple[sheets.Row, pl.DataFrame]:
    top, *rows = sheets.read_sheet(source, split_lines(text), line_counts).rows
    columns = {str(c): [cells[c] for _, cells in rows] for c in range(len(top[1]))}
    frame = pl.DataFrame(columns, dict.fromkeys(columns, pl.String))
    return top, frame.with_columns(line=pl.Series([line for line, _ in rows], dtype=pl.Int64))


def _parquet(source: Input) -> tuple[list[str], list[pl.Series]]:
    try:
        scan = pl.scan_parquet(io.BytesIO(source.whole()))
        sheets.check_cells(
            source, scan.select(pl.len()).collect().item(), len(scan.collect_schema())
        )
        frame = scan.collect()
        return frame.columns, [
            c.cast(pl.List(pl.String)).fill_null([])
            if c.dtype == pl.List
            else c.cast(pl.String).fill_null("")
            for c in frame
        ]
    except pl.exceptions.PolarsError as error:
        problem = "this is not a Parquet file with plain columns, or it is damaged."
        raise InputError(source, None, problem) from error


def _json(source: Input, text: str) -> tuple[list[str], list[pl.Series], pl.Series]:
    found = [
        (line, record)
        for line, value in json_values(source, text)
        for record in (value if isinstance(value, list) else [value])
    ]
    for line, record in found:
        if not isinstance(record, dict):
            raise InputError(
                source, line, 'each record must be an object, as {"text": ..., "label": ...}.'
            )
    header = list(dict.fromkeys(key for _, record in found for key in record))
    if not header:
        raise InputError(source, None, "there are no rows in it.")
    sheets.check_cells(source, len(found), len(header))
    columns = []
    for key in header:
        values = [record.get(key) for _, record in found]
        if any(isinstance(value, list) for value in values):
            lists = [list(map(_as_text, v if isinstance(v, list) else [v])) for v in values]
            columns.append(pl.Series(lists, dtype=pl.List(pl.String)))
        else:
            columns.append(pl.Series(list(map(_as_text, values)), dtype=pl.String))
    return list(map(json_text, header)), columns, pl.Series([line for line, _ in found])


def _as_text(value: Any) -> str:
    if isinstance(value, str):
        return json_text(value)
    return "" if value is None else json.dumps(value)
