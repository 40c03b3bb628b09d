"""The words or stems that `predict` is asked about: typed as arguments, or listed in files."""

import os
import re

from fsel.errors import FselError
from fsel.ingest.inputs import Input, Paths, as_list, expand
from fsel.ingest.sheets import header_key, unquote

_FILE_NAME = re.compile(
    r"\S*\w\.(txt|[ct]sv|lst|list|jsonl?|parquet|gz|xz|bz2|zip)|\.{0,2}/\S*\w", re.I
)


def is_file(argument: str, folders: bool = False) -> bool:
    """Whether an argument names a file. One that looks like a missing file is no word either."""
    exists = os.path.exists if folders else os.path.isfile  # unlike Path's, these take any text
    return argument == "-" or exists(argument) or bool(_FILE_NAME.fullmatch(argument))


def read_items(inputs: Paths, encoding: str, heading: str) -> list[str]:
    """Each argument itself; or, if it is a file, the first cell of each of its lines."""
    items: list[str] = []
    for argument in as_list(inputs):
        if is_file(argument):
            for source in expand(argument, encoding):
                items += _listed(source, heading)
        else:
            items.append(argument)
    if not items:
        raise FselError(f"There is nothing to predict. Give {heading}s, or a file with one a line.")
    return items


def _listed(source: Input, heading: str) -> list[str]:
    lines = [line.strip() for line in source.lines() if line.strip()]
    separator = next((s for s in "\t;," if sum(s in x[1:] for x in lines) > len(lines) / 2), "\t")
    rows = [line.split(separator) for line in lines]
    headed = len(rows) > 1 and len(rows[0]) > 1 and header_key(unquote(rows[0][0])) == heading
    return [unquote(row[0].strip()) for row in rows[headed:] if row[0].strip()]
