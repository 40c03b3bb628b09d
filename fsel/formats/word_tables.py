"""Word lists that come as a table or as JSON: finding the words and their labels."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any

import polars as pl

from fsel.io.cells import trimmed
from fsel.io.inputs import Input
from fsel.io.json_lines import json_text, json_values
from fsel.io.layout import Expected, LayoutOptions
from fsel.io.line_counts import LineCounts
from fsel.io.names import UNNAMED, header_key, unnamed
from fsel.io.records import Records, read_records
from fsel.linguistics.word_classes import NAMES, are_classes, split_labels
from fsel.runtime.errors import InputError

WORD_COLUMNS = ("word", "form", "headword", "token", "lemma", "entry", "term", "english", "words")
LABEL_COLUMNS = ("pos", "label", "part of speech", "class", "word class", "tag", "category",
                 "labels", "tags", "parts of speech", "pos tag", "upos", "type")  # fmt: skip

Listing = tuple[int, str, list[str]]  # line, word, labels as written
_LISTING = pl.Schema({"line": pl.Int64(), "word": pl.String(), "labels": pl.List(pl.String)})


def as_frame(listings: Iterable[Listing]) -> pl.DataFrame:
    return pl.DataFrame(list(listings), _LISTING, orient="row")


def from_table(source: Input, line_counts: LineCounts, options: LayoutOptions) -> pl.DataFrame:
    """A row for each `Listing`."""
    records = read_records(source, line_counts, WORD_TABLE, options)
    line_counts.kept -= len(records.lines)  # the caller counts the words that have a label
    header = records.header
    word = header.require(None, WORD_COLUMNS)
    label = header.require(None, LABEL_COLUMNS)
    columns = [_label_cells(records, place) for place in (label, *_further_labels(records, label))]
    written = pl.select(pl.concat_str(columns, separator=",")).to_series()
    cells = written.unique()  # they are few, and each is split once
    split = pl.Series([split_labels(cell) for cell in cells], dtype=_LISTING["labels"])
    labels = split.gather(written.cast(pl.Enum(cells)).to_physical())
    return pl.DataFrame({"line": records.lines, "word": records.text(word), "labels": labels})


def _label_cells(records: Records, place: int) -> pl.Series:
    column = records.columns[place]
    return column if column.dtype == pl.String else column.list.join(",")


def _further_labels(records: Records, label: int) -> list[int]:
    """The unnamed columns after the label, if they hold labels too, as in `run,noun,verb`."""
    places = range(label + 1, len(records.columns))
    if not places or not UNNAMED.fullmatch(records.header.names[label + 1]):
        return []
    cells = set(pl.concat(records.text(place) for place in places).unique()) - {""}
    others = [cell for cell in cells if not are_classes([cell])]
    is_filled = 2 * (records.text(label + 1) != "").sum() > len(records.lines)
    if is_filled and 2 * len(others) > len(cells) and not records.header.line:
        return []  # a column of its own, such as the lemma in `runs,verb,run`
    # In `ice, cream,noun` it is the word that spills over.
    others += [cell for cell in records.text(label).unique() if not are_classes([cell])]
    spills = pl.DataFrame({str(p): records.text(p) for p in (label, *places)}).select(
        pl.any_horizontal(pl.exclude(str(label)) != "")
        & pl.any_horizontal(pl.all().is_in(others) & (pl.all() != ""))
    )
    records.check(
        spills.to_series(),
        "this row has more cells than a word and its parts of speech. Quote cells that hold "
        "the separator, or name every column with --columns.",
    )
    return list(places)


def _name_columns(rows: list[list[str]]) -> list[str] | None:
    """The labels are the column with most word classes, and the words the first other one."""
    rows = [trimmed(cells) for cells in rows]
    width = max(map(len, rows))
    hits = [sum(any(map(_has_classes, cells[c : c + 1])) for cells in rows) for c in range(width)]
    label = max([*range(1, width), 0], key=hits.__getitem__)
    if width == 9 and all(cells[4].isdigit() for cells in rows if len(cells) == 9):
        label = 6  # 4lang, whose sixth column has letters that could pass for word classes
    elif 2 * hits[label] < sum(len(cells) > 1 for cells in rows):  # a tag set of its own
        if width != 2 or all(cells[1].isdigit() for cells in rows if len(cells) > 1):
            return None
        label = 1
    for word in range(width):
        if word != label and not all(x.isdigit() for cells in rows for x in cells[word : word + 1]):
            names = {word: "word", label: "pos"}
            return [names.get(place, unnamed(place)) for place in range(max(word, label) + 1)]
    return None


def _is_entry(cells: list[str]) -> bool:
    # From the end, where the labels mostly are.
    return len(cells) > 1 and any(map(_has_classes, reversed(cells[:10])))


@lru_cache(maxsize=4096)
def _has_classes(cell: str) -> bool:
    return are_classes([cell])


WORD_TABLE = Expected(
    {"word": WORD_COLUMNS, "pos": LABEL_COLUMNS},
    needed=2,
    headed=False,
    is_data=_is_entry,
    name_columns=_name_columns,
    ragged=True,
)


def from_json(source: Input, text: str) -> Iterator[Listing]:
    for line, value in json_values(source, text):
        for word, labels in _json_entries(value):
            labels = labels if isinstance(labels, list) else [labels or ""]
            if not all(isinstance(each, str) for each in (word, *labels)):
                problem = 'expected {"run": ["noun", "verb"]} or {"word": "run", "pos": "verb"}.'
                raise InputError(source, line, problem)
            word, *labels = map(json_text, (word, *labels))
            yield line, word, [x for label in labels for x in split_labels(label)]


def _json_entries(value: Any, depth: int = 0) -> Iterator[tuple[Any, Any]]:
    if isinstance(value, list) and len(value) == 2 and isinstance(value[0], str):
        yield value[0], value[1]
    elif isinstance(value, list) and depth < 2:
        for item in value:
            yield from _json_entries(item, depth + 1)
    elif isinstance(value, dict):
        keys = {header_key(key): key for key in value}
        word, label = (
            next((keys[k] for k in map(header_key, names) if k in keys), None)
            for names in (WORD_COLUMNS, LABEL_COLUMNS)
        )
        inner = [v for v in value.values() if isinstance(v, list) and v and isinstance(v[0], dict)]
        if len(inner) == 1 and depth == 0:  # {"words": [{...}, ...]}
            yield from _json_entries(inner[0], 1)
        elif (
            word and label and len(value) < 20 and not are_classes([str(value[word])] * (not depth))
        ):
            yield value[word], value[label]
        elif all(k.casefold() in NAMES and isinstance(v, list) for k, v in value.items()):
            yield from ((word, label) for label, words in value.items() for word in words)
        else:
            yield from value.items()
    else:
        yield None, None
