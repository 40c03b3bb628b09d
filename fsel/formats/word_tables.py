"""Word lists that come as a table or as JSON: finding the words and their labels."""

from collections.abc import Iterator
from functools import cache
from typing import Any

from fsel.io import sheets
from fsel.io.inputs import Input
from fsel.io.json_lines import json_text, json_values
from fsel.io.line_counts import LineCounts
from fsel.linguistics.word_classes import NAMES, are_classes, split_labels
from fsel.runtime.errors import InputError

WORD_COLUMNS = ("word", "form", "headword", "token", "lemma", "entry", "term", "english", "words")
LABEL_COLUMNS = ("pos", "label", "part of speech", "class", "word class", "tag", "category",
                 "labels", "tags", "parts of speech", "pos tag", "upos", "type")  # fmt: skip

Listing = tuple[int, str, list[str]]  # line, word, labels as written


def from_table(source: Input, lines: list[str], line_counts: LineCounts) -> Iterator[Listing]:
    rows = sheets.split_rows(source, lines, line_counts)
    if (place := sheets.find_header(rows, WORD_COLUMNS, LABEL_COLUMNS)) is not None:
        sheet = sheets.Sheet(source, rows[place:])
        word, label = (sheet.require(None, names) for names in (WORD_COLUMNS, LABEL_COLUMNS))
        line_counts.drop("title", place)
        line_counts.drop("header")
        rows, spills = sheet.rows[1:], label == len(sheets.trimmed(sheet.header)) - 1
    else:
        word, label = _guess_columns(source, rows)
        spills = True
        if len(rows) > 1 and _is_header(rows, label):
            line_counts.drop("header")
            rows = rows[1:]
    # `run,noun,verb` has two labels, but `runs,verb,run` has a lemma.
    further = {cell for _, cells in rows for cell in cells[label + 1 :] if cell}
    end = None if spills and word < label and all(are_classes([c]) for c in further) else label + 1
    labels = cache(split_labels)
    for line, cells in rows:
        written = [x for cell in cells[label:end] for x in labels(cell)]
        yield line, "".join(cells[word : word + 1]), written


def _guess_columns(source: Input, rows: list[sheets.Row]) -> tuple[int, int]:
    """Without a header: the labels are the column with most word classes, the words the first."""
    sampled = [sheets.trimmed(cells) for _, cells in rows[: sheets.SAMPLE]]
    width = max(map(len, sampled))
    if width == 9 and all(cells[4].isdigit() for cells in sampled if len(cells) == 9):
        return 0, 6  # 4lang, whose sixth column has letters that could pass for word classes
    hits = [sum(are_classes(cells[c : c + 1]) for cells in sampled) for c in range(width)]
    if width > 1 and max(hits) >= sum(len(cells) > 1 for cells in sampled) / 2:
        label = max([*range(1, width), 0], key=lambda c: hits[c])
        wordy = [
            c
            for c in range(width)
            if c != label and not all(x.isdigit() for cells in sampled for x in cells[c : c + 1])
        ]
        if wordy:
            return wordy[0], label
    if width == 2 and not all(cells[1].isdigit() for cells in sampled if len(cells) > 1):
        return 0, 1
    raise InputError(
        source, rows[0][0], "no column holds parts of speech. Add a header: word, pos."
    )


def _is_header(rows: list[sheets.Row], label: int) -> bool:
    """A first row whose label is no word class, above rows whose labels all are."""
    first, *others = (cells[label : label + 1] for _, cells in rows[: sheets.SAMPLE])
    return any(first) and not are_classes(first) and all(are_classes(c) for c in others if any(c))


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
        keys = {sheets.header_key(key): key for key in value}
        word, label = (
            next((keys[k] for k in map(sheets.header_key, names) if k in keys), None)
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
