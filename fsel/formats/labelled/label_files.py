"""Labels in a file of their own: one a line, or each after the name of its row."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import polars as pl

from fsel.formats.labelled.labels import PLAIN_LABEL_COLUMNS, only_column
from fsel.formats.labelled.splits import split_in_name
from fsel.io.inputs import Input
from fsel.io.layout import Expected
from fsel.io.line_counts import LineCounts
from fsel.io.names import ID_COLUMNS, header_key
from fsel.io.paths import expand
from fsel.io.records import LABEL_COLUMNS, Records, is_binary, is_table, read_records
from fsel.runtime.errors import FselError, InputError
from fsel.runtime.progress import log

TOP = 20  # lines that show whether a file names its rows
_KEY_COLUMNS = ("file", "filename", "path", "name", "document", "doc", "docid", *ID_COLUMNS)

# The places of the rows that a name in a file of labels may stand for.
Finder = Callable[[str], Sequence[int]]


class Joined(NamedTuple):
    """A file's columns, in the order of the rows that they belong to."""

    columns: dict[str, pl.Series]  # the labels come last; empty where the file lacks the row
    listed: pl.Series  # whether it has each row

    @property
    def label(self) -> str:
        return list(self.columns)[-1]


def set_apart(
    inputs: list[Input], given: Sequence[str], encoding: str
) -> tuple[list[Input], list[Input]]:
    """The files of data, and those of labels. `given` are paths, or patterns among `inputs`."""
    labels: list[Input] = []
    for name in given:
        if name == "-" or Path(name).exists():
            labels += expand(name, encoding)
        elif name.strip("./") and (found := [each for each in inputs if each.path.match(name)]):
            labels += found
        else:
            raise InputError(name, None, "there is no such file, here or among those to be read.")
    if not labels:
        return inputs, []
    places = {(Path(each.location).resolve(), each.member) for each in labels}
    resolved = {location: Path(location).resolve() for location in {x.location for x in inputs}}
    data = [each for each in inputs if (resolved[each.location], each.member) not in places]
    if not data:
        raise FselError("--labels names every file. Give the data too.")
    return data, list(dict.fromkeys(labels))


def paired(data: list[Input], labels: list[Input]) -> list[Input]:
    """Each data file's labels: the only file; or that of its name, its split, or its place."""
    if len(labels) == 1:
        return labels * len(data)
    keys: list[Callable[[Input], object]] = [
        lambda each: each.path.with_suffix(""),
        lambda each: each.path.stem,
        lambda each: split_in_name(each.name),
    ]
    for key in keys:
        by_key = {key(each): each for each in labels}
        if len(by_key) == len(labels) == len(data) and by_key.keys() == set(map(key, data)):
            return [by_key[key(each)] for each in data]
    if len(labels) == len(data) and all(each.named for each in (*data, *labels)):
        return labels
    raise FselError(
        f"--labels names {len(labels)} files, which do not pair up with the {len(data)} of data. "
        "Name each like its data, or ingest one file at a time."
    )


def with_labels(records: Records, source: Input, label: str | None) -> tuple[Records, str]:
    """`records` with the columns of a file of labels, and the name of the labels' column."""
    source, ids = source.in_memory(), dict[str, list[int]]()
    if records.header.column(ID_COLUMNS) is not None:
        for place, name in enumerate(records.names()):
            ids.setdefault(name, []).append(place)
    if ids and _names_rows(source, ids):
        joined = by_name([source], lambda name: ids.get(name, ()), len(records.lines), label)
        return records.with_columns(joined.columns), joined.label
    name, labels = _in_order(source, len(records.lines), label)
    if len(labels) != len(records.lines):
        problem = f"it has {len(labels):,} labels for the {len(records.lines):,} rows of"
        raise InputError(source, None, f"{problem} {records.source}. Give one for each row.")
    return records.with_columns({name: labels}), name


def by_name(sources: list[Input], find: Finder, count: int, label: str | None) -> Joined:
    """The columns of files whose rows each name one of `count` rows."""
    places: list[int | None] = [None] * count
    tables, unknown, start = [], [], 0
    for source in sources:
        records, key, columns = _named_rows(source, find, label)
        for row, (line, [name]) in enumerate(records.rows(key), start):
            if not (found := find(name)):
                unknown.append(name)
            elif len(found) > 1:
                raise InputError(source, line, f"{name!r:.60} names {len(found)} files or rows.")
            elif places[found[0]] is not None:
                problem = f"{name!r:.60} is listed twice. Put its labels in one line."
                raise InputError(source, line, problem)
            else:
                places[found[0]] = row
        start += len(records.lines)
        tables.append(columns)
    if len(unknown) == start:
        problem = f"its names, such as {unknown[0]!r:.60}, are not those of the files or rows."
        raise InputError(sources[0], None, f"{problem} Start each line with one.")
    if unknown:
        log.info(
            "%d names in --labels have no file or row, such as %.60r.", len(unknown), unknown[0]
        )
    rows = pl.Series(places, dtype=pl.Int64)
    if any(list(columns) != list(tables[0]) for columns in tables):
        raise FselError("The files of --labels must have the same columns.")
    joined = {name: _gathered([each[name] for each in tables], rows) for name in tables[0]}
    return Joined(joined, rows.is_not_null())


def _gathered(parts: list[pl.Series], rows: pl.Series) -> pl.Series:
    if all(part.dtype == pl.String for part in parts):
        return pl.concat(parts).gather(rows).fill_null("")
    lists = [pl.select(pl.concat_list(pl.lit(part))).to_series() for part in parts]
    return pl.concat(lists).gather(rows).fill_null([])


def _named_rows(
    source: Input, find: Finder, label: str | None
) -> tuple[Records, int, dict[str, pl.Series]]:
    """A file's rows; the place of their names; and its other columns, with the labels last."""
    expected = Expected(
        {"name": _KEY_COLUMNS, "label": [label] if label else LABEL_COLUMNS},
        headed=False,
        ragged=True,
        is_data=lambda cells: len(cells) > 1 and bool(find(cells[0])),
    )
    records = read_records(source, LineCounts(), expected)
    names = records.header.names
    texts = [place for place, each in enumerate(records.columns) if each.dtype == pl.String]
    if len(names) < 2 or not texts:
        raise InputError(source, None, "each line needs the name of a file or row, and its labels.")
    if names[0] == "column1":  # no header: a name, and any number of labels
        rest = records.columns[1:]
        labels = rest[0] if len(rest) == 1 else pl.select(pl.concat_list(map(pl.lit, rest)))[:, 0]
        return records, 0, {"label": labels}
    # A column that only numbers the rows, as pandas adds, comes last.
    ranked = sorted(texts, key=lambda p: (header_key(names[p]) not in _KEY_COLUMNS, not names[p]))
    key = max(ranked, key=lambda p: any(map(find, records.columns[p])))
    place = _label_place(records, label, len(names) - 1 if key != len(names) - 1 else key - 1)
    others = [p for p in range(len(names)) if p not in (key, place) and names[p]]
    return records, key, {names[p]: records.columns[p] for p in (*others, place)}


def _label_place(records: Records, label: str | None, otherwise: int) -> int:
    if label:
        return records.header.require(label, (), "--label")
    place = only_column(records.header, LABEL_COLUMNS, PLAIN_LABEL_COLUMNS, "--label")
    if place is None and len(records.columns) > 2:
        return records.header.require(None, LABEL_COLUMNS, "--label")
    return otherwise if place is None else place


def _names_rows(source: Input, ids: dict[str, list[int]]) -> bool:
    """Whether the file has a column of ids, or lines that start with an id and go on."""
    if is_binary(source) or is_table(source, Expected({"id": ID_COLUMNS[:-1]})):
        return read_records(source, LineCounts()).header.column(ID_COLUMNS) is not None
    starts = [re.split(r"[\s,;|]+", line.strip(), maxsplit=1) for line in source.lines()[:TOP]]
    named = {start[0] for start in starts if len(start) > 1 and start[0].strip('"') in ids}
    return 2 * len(named) > len(starts)


def _in_order(source: Input, count: int, label: str | None) -> tuple[str, pl.Series]:
    names = [label] if label else LABEL_COLUMNS
    expected = Expected({"label": [*names, *ID_COLUMNS[:-1]]})
    if is_binary(source) or is_table(source, expected) or source.text().startswith(","):
        records = read_records(source, LineCounts(), expected)
        place = _label_place(records, label, len(records.columns) - 1)
        return records.header.names[place], records.columns[place]
    lines = [line.strip() for line in source.lines()]
    while len(lines) > count and not lines[-1]:
        lines.pop()
    is_named = bool(lines) and header_key(lines[0].strip('"')) in map(header_key, names)
    if is_named and lines[0] not in lines[1:]:
        del lines[0]
    cells = pl.Series(lines, dtype=pl.String)
    return label or "label", cells.str.replace(r'^"([^"]*)"$', "$1")
