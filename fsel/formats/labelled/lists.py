"""Several labels in one cell: `['oil', 'gas']`, as programs write a list, or `oil;gas`."""

import ast
import json
import re
from collections import Counter
from collections.abc import Collection

import polars as pl

_QUOTED = r"""(?:'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+")"""
_ITEMS = rf"\s*+(?:{_QUOTED}\s*+,?\s*+)*+"  # NumPy writes no commas
# Python's list, tuple and set, and R's vector.
_OF_TEXTS = re.compile(rf"\[{_ITEMS}\]|c?\({_ITEMS}\)|\{{{_ITEMS}\}}|set\(\)|character\(0\)")
_OF_NUMBERS = re.compile(r"\[\s*+(?:\d++\s*+,?\s*+)++\]")
_OF_WORDS = re.compile(r"\[[^\[\]]*\]")


def as_lists(cells: pl.Series, separator: str | None, classes: Collection[str]) -> pl.Series | None:
    """Each cell's labels; None if each cell is one label, as when `classes` has a list."""
    written = [cell for cell in cells.unique() if cell]
    if not any(cell in classes for cell in written if cell[-1] in "])}") and _are_lists(written):
        lists = [_items(cell, separator) for cell in written]
        table = pl.DataFrame({"cell": written, "items": lists}, {"cell": str, "items": list[str]})
        found = cells.to_frame("cell").join(table, "cell", "left", maintain_order="left")
        return found["items"].fill_null([])
    return cells.str.split(separator) if separator else None


def _are_lists(cells: list[str]) -> bool:
    """Unquoted, only a whole column shows it: `[spam]` may be a class, and `[0,9]` an interval."""
    if any(_OF_TEXTS.fullmatch(cell) for cell in cells if cell not in ("()", "{}")):
        return True
    if not cells or not all(map(_OF_WORDS.fullmatch, cells)):
        return False
    lengths = {cell.count(",") + 1 for cell in cells}
    are_intervals = lengths == {2} and all(re.fullmatch(r"[-\d\s.,\[\]]+", cell) for cell in cells)
    return not are_intervals and (max(lengths) > 1 or all(map(_OF_NUMBERS.fullmatch, cells)))


def _items(cell: str, separator: str | None) -> list[str]:
    if _OF_TEXTS.fullmatch(cell):
        return list(map(_unquoted, re.findall(_QUOTED, cell)))
    if _OF_NUMBERS.fullmatch(cell):
        return re.findall(r"\d+", cell)
    if _OF_WORDS.fullmatch(cell):
        return cell[1:-1].split(separator or ",")
    return cell.split(separator) if separator else [cell]


def _unquoted(item: str) -> str:
    try:
        text = json.loads(item) if item[0] == '"' else ast.literal_eval(item)
        text.encode()
    except ValueError, SyntaxError:  # an escape that stands for no character
        return item[1:-1]
    return str(text)


def joined_labels(cells: Collection[str]) -> tuple[str, str] | None:
    """A label that seems to be several, and its separator.

    Each of its parts comes again in another label, and two of them are whole labels.
    """
    for mark in (mark for mark in "|;," if any(mark in cell for cell in cells)):
        parts = {cell: {part.strip() for part in cell.split(mark)} for cell in cells}
        uses = Counter(part for own in parts.values() for part in own)
        for cell, own in parts.items():
            if len(own & parts.keys()) > 1 and all(uses[part] > 1 for part in own):
                return cell, mark
    return None
