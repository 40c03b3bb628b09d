"""Labelled texts, as a folder per class or as a table."""

import polars as pl

from fsel.io.cells import trimmed
from fsel.io.inputs import Input
from fsel.io.layout import Expected
from fsel.io.line_counts import LineCounts
from fsel.io.records import LABEL_COLUMNS, is_records, read_records
from fsel.runtime.errors import FselError, InputError
from fsel.runtime.progress import progress
from fsel.spec.options.shared import SPLITS

TEXT_COLUMNS = (
    "text",
    "review",
    "document",
    "content",
    "body",
    "sentence",
    "message",
    "tweet",
    "comment",
)


def read_documents(
    inputs: list[Input],
    line_counts: LineCounts,
    text: str | None = None,
    label: str | None = None,
    group: str | None = None,
    any_of: str | None = None,
) -> pl.DataFrame:
    """`name`, `label` or `labels`, `text`, and maybe `group`."""
    tables = [each for each in inputs if each.named or is_records(each)]
    frames = [_table(each, line_counts, text, label, group, any_of) for each in tables]
    if texts := [each for each in inputs if not (each.named or is_records(each))]:
        if frames:
            raise InputError(
                tables[0], None, "a table lies among text files. Give one or the other."
            )
        frames.append(_folders(texts, line_counts))
    if len({"label" in frame for frame in frames}) > 1:
        raise FselError(
            "Some of these files have one label a row and some have lists. Use --any-of."
        )
    return pl.concat(frames)


def _table(
    source: Input,
    line_counts: LineCounts,
    text: str | None,
    label: str | None,
    group: str | None,
    any_of: str | None,
) -> pl.DataFrame:
    records = read_records(source, line_counts, expected_columns(text, label))
    header = records.header
    labels = records.labels(header.require(label, LABEL_COLUMNS, "--label"), any_of)
    texts = records.text(header.require(text, TEXT_COLUMNS, "--text"))
    return pl.DataFrame(
        {"name": records.names(), labels.name: labels, "text": texts, **records.groups(group)}
    )


def expected_columns(text: str | None, label: str | None) -> Expected:
    """A table of documents. `text` and `label` are its columns' names, if the user gave them."""
    columns = {
        "label": [label] if label else LABEL_COLUMNS,
        "text": [text] if text else TEXT_COLUMNS,
    }
    return Expected(columns, name_columns=_name_columns)


def _name_columns(rows: list[list[str]]) -> list[str] | None:
    """Of two columns, the texts are the one that has more values, and no fewer words."""
    if max(len(trimmed(cells)) for cells in rows) != 2:
        return None
    words = [sum(len(cells[place].split()) for cells in rows) for place in (0, 1)]
    values = [len({cells[place] for cells in rows}) for place in (0, 1)]
    for label, text in ((0, 1), (1, 0)):
        if words[label] <= words[text] and values[label] < values[text]:
            return ["label", "text"] if label == 0 else ["text", "label"]
    return None


def _folders(inputs: list[Input], line_counts: LineCounts) -> pl.DataFrame:
    """A file's class is the first folder on its path at which the files part ways."""
    paths = [each.path.parent.parts for each in inputs]
    depth = next(
        (d for d, names in enumerate(zip(*paths, strict=False)) if len(set(names)) > 1), None
    )
    if depth is None and len(set(paths)) > 1:
        stray = min(inputs, key=lambda each: len(each.path.parts))
        raise InputError(stray, None, "it is in no class's folder. Move it into one, or away.")
    depth = len(paths[0]) - 1 if depth is None else depth
    labels = [path[depth] if path else "." for path in paths]
    if {x.lower() for x in labels} <= set(SPLITS):
        raise InputError(
            inputs[0].location, None, "these folders are splits. Ingest each with --split."
        )
    texts = []
    with progress("Reading documents", len(inputs)) as advance:
        for each in inputs:
            texts.append(each.text().strip())
            advance(1)
    line_counts.kept += len(inputs)
    names = ["/".join(each.path.parts[depth:]) for each in inputs]
    return pl.DataFrame({"name": names, "label": labels, "text": texts})
