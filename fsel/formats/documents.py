"""Labelled texts, as a folder per class or as a table."""

from collections.abc import Sequence

import polars as pl

from fsel.formats.folders import read_folders
from fsel.formats.labelled import label_files
from fsel.formats.labelled.labels import PLAIN_LABEL_COLUMNS, only_column
from fsel.formats.labelled.rows import Shipped, read_tables
from fsel.formats.labelled.splits import split_in_name
from fsel.io.cells import trimmed, usual_width
from fsel.io.inputs import Input
from fsel.io.layout import Expected
from fsel.io.line_counts import LineCounts
from fsel.io.names import Header, header_key, unnamed
from fsel.io.paths import expand_with_readmes, is_readme, without_readmes
from fsel.io.records import LABEL_COLUMNS, Records, is_records, read_records
from fsel.runtime.errors import FselError, InputError
from fsel.spec.options.tables import DocumentsOptions
from fsel.spec.reading import Reading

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
    options: DocumentsOptions, line_counts: LineCounts, earlier: Reading
) -> list[Shipped]:
    """`earlier` is how the other splits, or a model's training rows, were read."""
    found = expand_with_readmes(options.paths, options.encoding, line_counts)
    found, labels = label_files.set_apart(found, options.labels, options.encoding)
    inputs = [each for each in found if not is_readme(each)]
    if not _are_tables(inputs, options):
        return [read_folders(found, labels, options, line_counts)]
    if options.pattern:
        raise FselError("--pattern is for documents that are files, and these are tables.")
    expected = Expected({"text": [*(options.text or TEXT_COLUMNS), *(earlier.text or ())]})
    if not labels:
        label = [options.label] if options.label else [earlier.label or "label", *LABEL_COLUMNS]
        expected = Expected({"label": label, **expected.columns}, name_columns=_name_columns)
    return read_tables(
        without_readmes(found, list(filter(is_readme, found)), line_counts),
        labels,
        options,
        lambda source: read_records(source, line_counts, expected, options),
    )


def expected_texts(earlier: Reading) -> Expected:
    """A table of new texts for a model. Like the training rows, it may have labels and no header."""
    names = [*TEXT_COLUMNS, *(earlier.text or ())]
    return Expected({"text": names}, name_columns=_name_new_columns)


def _are_tables(inputs: list[Input], options: DocumentsOptions) -> bool:
    """A file is a table if its suffix says so, if it was named, or if it is a whole split."""
    if inputs and (options.overrules or options.text):  # these flags are about columns
        return True
    tables = [each for each in inputs if is_records(each) or (each.named and not options.pattern)]
    splits = {split_in_name(each.name) for each in inputs[:3]} - {None}
    if len(splits) == len(inputs) > 1 and len({each.path.parent for each in inputs}) == 1:
        return True
    if 0 < len(tables) < len(inputs):
        advice = "Give one or the other. If it holds their labels, name it with --labels."
        raise InputError(tables[0], None, f"a table lies among text files. {advice}")
    return bool(tables)


def label_place(header: Header, given: str | None, earlier: Reading) -> int:
    place = None
    if not given:
        plain = [earlier.label or "label", *PLAIN_LABEL_COLUMNS]
        place = only_column(header, LABEL_COLUMNS, plain, "--label")
    return header.require(given, LABEL_COLUMNS, "--label") if place is None else place


def text_places(header: Header, given: Sequence[str], earlier: Reading) -> list[int]:
    """Where the texts are. As with `--columns label,text,text`, a name may be several columns'."""
    keys = list(map(header_key, header.names))
    if not given and any(header_key(name) in keys for name in earlier.text or ()):
        given = earlier.text or ()
    if not given and "text" not in keys:
        only = only_column(header, TEXT_COLUMNS, (), "--text")
        return [header.require("text", (), "--text") if only is None else only]
    places = []
    for name in given or ["text"]:
        own = [place for place, key in enumerate(keys) if key == header_key(name)]
        places += own or [header.require(name, (), "--text")]
    return list(dict.fromkeys(places))


def joined_texts(records: Records, places: list[int]) -> pl.Series:
    """The texts of these columns, as paragraphs."""
    if len(places) == 1:
        return records.text(places[0])
    texts = [pl.lit(records.text(place)).replace("", None) for place in places]
    return pl.select(pl.concat_str(texts, separator="\n\n", ignore_nulls=True)).to_series()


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


def _name_new_columns(rows: list[list[str]]) -> list[str]:
    if (width := usual_width(rows)) == 1:
        return ["text"]
    return _name_columns(rows) or list(map(unnamed, range(width)))
