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
from fsel.io.names import ID_COLUMNS, header_key, places_of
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


class _Named(NamedTuple):
    """A file of labels whose rows have names."""

    records: Records
    key: int  # the place of the names
    columns: dict[str, pl.Series]  # the others, with the labels last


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


def with_labels(
    records: Records, source: Input, label: str | None, time: str | None
) -> tuple[Records, str]:
    """`records` with the columns of a file of labels, and the name of the labels' column.

    Rows are matched by a column that both have; or by the ids that the lines start with; or else
    by their order, which brings along only the labels and the column `time`.
    """
    source, header, count = source.in_memory(), records.header, len(records.lines)
    names = [label] if label else LABEL_COLUMNS
    expected = Expected({"any": [*names, *filter(None, (time, *ID_COLUMNS, *header.names))]})
    # pandas leaves the name of its index empty.
    if is_binary(source) or is_table(source, expected) or source.text().startswith((",", '"",')):
        table = read_records(source, LineCounts(), expected)
        shared = [name for name in table.header.names if header.column([name]) is not None]
        shared = [name for name in shared if header_key(name) not in map(header_key, names)]
        key = table.header.column(shared)
        timed = table.header.column([time] if time else [])
        place = _label_place(table, label, key, timed)
        if key is None:
            own = {table.header.names[p]: table.columns[p] for p in (timed, place) if p is not None}
            found = Joined(own, table.lines > 0)
        else:
            named = _Named(table, key, _columns(table, place, key))
            found = _matched([named], _finder(records.named(shared[0])), count)
    elif (ids := header.column(ID_COLUMNS)) is not None and _start_with(source, records.text(ids)):
        found = by_name([source], _finder(records.text(ids)), count, label)
    else:
        found = _one_a_line(source, count, label)
    if (given := len(found.columns[found.label])) != count:
        problem = f"it has {given:,} labels for the {count:,} rows of {records.source}."
        raise InputError(source, None, f"{problem} Give one for each row.")
    new = {
        k: cells
        for k, cells in found.columns.items()
        if k == found.label or header.column([k]) is None
    }
    return records.with_columns(new), found.label


def by_name(sources: list[Input], find: Finder, count: int, label: str | None) -> Joined:
    """The columns of files whose lines each name one of `count` rows."""
    return _matched([_named_rows(source, find, label) for source in sources], find, count)


def _matched(files: list[_Named], find: Finder, count: int) -> Joined:
    places: list[int | None] = [None] * count
    tables, unknown, start = [], [], 0
    for records, key, columns in files:
        source = records.source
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
        raise InputError(files[0].records.source, None, f"{problem} Start each line with one.")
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


def _named_rows(source: Input, find: Finder, label: str | None) -> _Named:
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
    if records.header.is_unnamed:  # a name, and any number of labels
        rest = records.columns[1:]
        labels = rest[0] if len(rest) == 1 else pl.select(pl.concat_list(map(pl.lit, rest)))[:, 0]
        return _Named(records, 0, {label or "label": labels})
    # The names are the first column in which any is found. Those called `file` or the like are
    # tried first, and last one that only numbers the rows, as pandas adds.
    ranked = sorted(texts, key=lambda p: (header_key(names[p]) not in _KEY_COLUMNS, not names[p]))
    key = next((p for p in ranked if any(map(find, records.columns[p]))), ranked[0])
    return _Named(records, key, _columns(records, _label_place(records, label, key), key))


def _columns(records: Records, label: int, key: int) -> dict[str, pl.Series]:
    names = records.header.names
    others = [place for place, name in enumerate(names) if name and place not in (key, label)]
    return {names[place]: records.columns[place] for place in (*others, label)}


def _label_place(records: Records, label: str | None, *taken: int | None) -> int:
    """The column with a label's name, or else the only one beside the rows' names and times."""
    header = records.header
    place = None if label else only_column(header, LABEL_COLUMNS, PLAIN_LABEL_COLUMNS, "--label")
    if place is not None:
        return place
    rest = [
        p
        for p, name in enumerate(header.names)
        if p not in taken and name.lower() not in ID_COLUMNS
    ]
    if label or len(rest) != 1:
        return header.require(label, LABEL_COLUMNS, "--label")
    log.info("%s: the label is the column %r.", records.source, header.names[rest[0]])
    return rest[0]


def _finder(names: pl.Series) -> Finder:
    places = places_of(names)
    return lambda name: places.get(name, ())


def _start_with(source: Input, ids: pl.Series) -> bool:
    """Whether most of the first lines start with another of the `ids`, and go on."""
    starts = [re.split(r"[\s,;|]+", line.strip(), maxsplit=1) for line in source.lines()[:TOP]]
    names = [start[0].strip('"') for start in starts if len(start) > 1]
    return 2 * ids.filter(ids.is_in(names)).n_unique() > len(starts)


def _one_a_line(source: Input, count: int, label: str | None) -> Joined:
    lines = [re.sub(r'^"([^"]*)"$', r"\1", line.strip()) for line in source.lines()]
    while len(lines) > count and not lines[-1]:
        lines.pop()
    names = map(header_key, [label] if label else LABEL_COLUMNS)
    if len(lines) > 1 and header_key(lines[0]) in names and lines[0] not in lines[1:]:
        del lines[0]
    cells = pl.Series(lines, dtype=pl.String)
    return Joined({label or "label": cells}, cells.is_not_null())
