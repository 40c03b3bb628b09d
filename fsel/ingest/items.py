"""The words or stems that `predict` is asked about: typed as arguments, or listed in files."""

import os
import re
import unicodedata

from fsel.errors import FselError
from fsel.ingest import sheets
from fsel.ingest.inputs import Input, Paths, as_list, expand
from fsel.ingest.sources import Tally

_FILE_NAME = re.compile(
    r"\S*\w\.(txt|[ct]sv|lst|list|jsonl?|parquet|gz|xz|bz2|zip)|\.{0,2}/\S*\w", re.I
)


def is_file(argument: str, folders: bool = False) -> bool:
    """Whether an argument names a file. One that looks like a missing file is no word either."""
    exists = os.path.exists if folders else os.path.isfile  # unlike Path's, these take any text
    return argument == "-" or exists(argument) or bool(_FILE_NAME.fullmatch(argument))


def read_items(inputs: Paths, encoding: str, heading: str) -> list[str]:
    """Each argument itself; or, if it is a file, its column `heading`, or else its first."""
    items: list[str] = []
    for argument in as_list(inputs):
        if is_file(argument):
            for source in expand(argument, encoding):
                items += _listed(source, heading)
        else:
            items.append(unicodedata.normalize("NFC", argument))
    if not items:
        raise FselError(f"There is nothing to predict. Give {heading}s, or a file with one a line.")
    return items


def _listed(source: Input, heading: str) -> list[str]:
    lines = source.lines()
    filled = [line.strip() for line in lines if line.strip()]
    if not any(sum(mark in line[1:] for line in filled) > len(filled) / 2 for mark in "\t;,"):
        items = [sheets.unquote(line.partition("\t")[0].strip()) for line in filled]
        # Atop a plain list, `word` is a word like any other.
        tabular = len(items) > 1 and source.name.endswith((".csv", ".tsv"))
        return items[tabular and sheets.header_key(items[0]) == heading :]
    rows, place = sheets.split_rows(source, lines, Tally()), 0
    top = next((n for n, (_, cells) in enumerate(rows) if sum(map(bool, cells)) > 1), 0)
    if (named := sheets.Sheet(source, rows[top:]).column([heading])) is not None:
        rows, place = rows[top + 1 :] or rows, named
    return [cell for _, cells in rows for cell in cells[place : place + 1] if cell]
