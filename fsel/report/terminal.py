"""Plain, aligned tables. No markup is interpreted, so any name shows as typed."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")


def table(rows: Sequence[Mapping[str, Any]], digits: str = ".6g") -> str:
    if not rows:
        return "(no rows)"
    columns = []
    for name in dict.fromkeys(key for row in rows for key in row):
        values = [row.get(name) for row in rows]
        cells = [safe(name), *(cell(value, digits) for value in values)]
        widths, right = list(map(_width, cells)), is_numeric(values)
        most = max(widths)
        gaps = (" " * (most - width) for width in widths)
        columns.append([g + c if right else c + g for c, g in zip(cells, gaps, strict=True)])
    return "\n".join("  ".join(line).rstrip() for line in zip(*columns, strict=True))


def safe(text: str) -> str:
    """Control characters as escapes, so that they cannot steer the terminal."""
    return text if text.isprintable() else _CONTROL.sub(lambda found: repr(found[0])[1:-1], text)


def cell(value: Any, digits: str) -> str:
    if value is None:
        return ""
    if not isinstance(value, float):
        return safe(str(value))
    return format(value, ".0f" if 1e4 <= abs(value) < 1e15 and digits.endswith("g") else digits)


def is_numeric(values: Iterable[Any]) -> bool:
    kinds = set(map(type, values))
    return all(issubclass(kind, int | float | None) and kind is not bool for kind in kinds)


def lines(*parts: object) -> str:
    """The parts that are not None, one under the other."""
    return "\n".join(str(part) for part in parts if part is not None)


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    wide = sum(unicodedata.east_asian_width(c) in "WF" for c in text)
    return len(text) + wide - sum(bool(unicodedata.combining(c)) for c in text)
