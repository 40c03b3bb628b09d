"""The words, stems or texts that `predict` is asked about: typed as arguments, or listed in files."""

import os
import re
import unicodedata
import warnings
from collections.abc import Callable, Iterator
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
from fsel.runtime.files import PathLike
from fsel.runtime.progress import log
from fsel.spec.arguments import TextOrPath

_NOT_TEXT = re.compile("[\ud800-\udfff]")  # how Python hands over bytes that are not UTF-8
_FILE_NAME = re.compile(
    r"\S*\w\.(txt|[ct]sv|lst|list|jsonl?|parquet|gz|xz|bz2|zip)|\.{0,2}/\S*\w", re.I
)


def arguments(inputs: Any, encoding: str, folders: bool = False) -> Iterator[str | Input]:
    """Each argument as a text, or as the inputs that it names.

    A string is a text and a `Path` is a file. Only a `TextOrPath`, from the shell, may be either.
    """
    if is_frame(inputs):
        yield from expand(inputs)
        return
    given = as_list(inputs)
    exists = os.path.exists if folders else os.path.isfile  # unlike Path's, these take any text
    # A Series or an array has always held texts, and is not compared with the disk.
    paths = set() if hasattr(inputs, "dtype") else _paths_in_shell(given, exists)
    _warn_of_paths([each for each in given if each in paths] if paths else [], len(given))
    for each in given:
        in_shell = isinstance(each, TextOrPath)
        if not isinstance(each, str) or (in_shell and each in paths):
            yield from expand(each, encoding)
        elif not each.isascii() and _NOT_TEXT.search(each):
            raise FselError(f"{each!a:.60} is not UTF-8 text. Give it in a file, with --encoding.")
        else:
            if in_shell and exists(each):
                log.info("%r is taken as typed. For the file or folder, write ./%s.", each, each)
            text = unicodedata.normalize("NFC", each)
            yield TextOrPath(text) if in_shell else text


def files(inputs: Any, encoding: str = "utf-8") -> list[Input]:
    """The inputs of a model that takes no texts."""
    given = inputs if is_frame(inputs) else as_list(inputs)
    if isinstance(given, list) and (texts := list(filter(_is_plain_string, given))):
        raise FselError(
            f"This model takes rows, and a string is a text: {texts[0]!r:.60}. Give a file as a "
            "pathlib.Path."
        )
    return expand(given, encoding)


def _is_plain_string(argument: object) -> bool:
    return isinstance(argument, str) and not isinstance(argument, TextOrPath)


def _paths_in_shell(given: list[PathLike], exists: Callable[[PathLike], bool]) -> set[PathLike]:
    """Which of these the shell takes for paths. A bare word is one only if all the others are."""
    if all(each == "-" or exists(each) for each in given):
        return set(given)
    return {each for each in given if isinstance(each, str) and _names_a_file(each)}


def _warn_of_paths(paths: list[PathLike], given: int) -> None:
    """A program that means a file, but gives a string, would otherwise get the label of its name."""
    for each in filter(_is_plain_string, paths):
        if os.path.exists(each) or (each == "-" and given == 1):  # noqa: PTH110
            warnings.warn(
                f"{each!r} is taken as a text. For the file, give pathlib.Path({each!r}). To say "
                "that strings are texts, give them as a Series, or use fsel.load.",
                stacklevel=1,
            )
            return


def _names_a_file(argument: str) -> bool:
    """One that looks like a missing file is no word either."""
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
