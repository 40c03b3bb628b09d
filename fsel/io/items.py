"""The words, stems or texts that `predict` is asked about: typed as arguments, or listed in files."""

import os
import re
import unicodedata
from collections.abc import Iterator
from typing import Any

from fsel.io.cells import unquote
from fsel.io.inputs import Input, split_lines
from fsel.io.json_lines import is_json
from fsel.io.layout import NO_OPTIONS, Expected, LayoutOptions, find_separator, sample_of
from fsel.io.line_counts import LineCounts
from fsel.io.names import header_key
from fsel.io.paths import as_list, expand, is_frame
from fsel.io.records import is_binary, is_records, read_records
from fsel.runtime.errors import FselError
from fsel.runtime.progress import log

_NOT_TEXT = re.compile("[\ud800-\udfff]")  # how Python hands over bytes that are not UTF-8
_FILE_NAME = re.compile(
    r"\S*\w\.(txt|[ct]sv|lst|list|jsonl?|parquet|gz|xz|bz2|zip)|\.{0,2}/\S*\w", re.I
)


def arguments(inputs: Any, encoding: str, folders: bool = False) -> Iterator[str | Input]:
    """Each argument as a text, or as the inputs that it names.

    A Series or an array holds texts. In a list, a bare word is a path only if all the others are.
    """
    if is_frame(inputs):
        yield from expand(inputs)
        return
    given = as_list(inputs)
    literal = hasattr(inputs, "dtype")
    exists = os.path.exists if folders else os.path.isfile  # unlike Path's, these take any text
    only_paths = not literal and all(each == "-" or exists(each) for each in given)
    for each in given:
        # One that looks like a missing file is no word either.
        if only_paths or not isinstance(each, str) or (not literal and _names_a_file(each)):
            yield from expand(each, encoding)
        elif _NOT_TEXT.search(each):
            raise FselError(f"{each!a:.60} is not UTF-8 text. Give it in a file, with --encoding.")
        else:
            if not literal and exists(each):
                log.info("%r is taken as typed. For the file or folder, write ./%s.", each, each)
            yield unicodedata.normalize("NFC", each)


def _names_a_file(argument: str) -> bool:
    unlike_a_word = bool(re.search(r"\w[./\\]|^\.+/", argument)) and os.path.exists(argument)  # noqa: PTH110
    return argument == "-" or unlike_a_word or bool(_FILE_NAME.fullmatch(argument))


def read_items(
    inputs: Any, encoding: str, heading: str, options: LayoutOptions = NO_OPTIONS
) -> list[str]:
    """Each argument itself; or, if it is a file, its column `heading`, or else its first."""
    items: list[str] = []
    for each in arguments(inputs, encoding):
        items += [each] if isinstance(each, str) else _listed(each, heading, options)
    if not items:
        raise FselError(f"There is nothing to predict. Give {heading}s, or a file with one a line.")
    return items


def _listed(source: Input, heading: str, options: LayoutOptions) -> list[str]:
    if not (is_binary(source) or options.separator or len(options.columns) > 1):
        source = source.in_memory()
        text = source.text()
        separator = find_separator(source, sample_of(text), Expected(tokens=True), options)
        if separator in (None, " ") and not is_json(source, text):  # an item may hold a space
            firsts = (line.partition("\t")[0].strip() for line in split_lines(text))
            items = [unquote(first) for first in firsts if first]
            # Atop a plain list, `word` is a word like any other.
            may_have_header = len(items) > 1 and is_records(source) and not options.no_header
            return items[1:] if may_have_header and header_key(items[0]) == heading else items
    expected = Expected({heading: [heading]}, headed=False, ragged=True)
    records = read_records(source, LineCounts(), expected, options)
    if options.columns:
        records.header.require(None, [heading])
    place = records.header.column([heading]) or 0
    return [item for item in records.text(place).to_list() if item]
