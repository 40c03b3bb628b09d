"""A file of feature names, one a line, that gives back exactly the names that were written.

A name that cannot stand on a line as it is, such as one with a line break, is a JSON string.
"""

import json
import os
import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress

from fsel.io.paths import single
from fsel.runtime.files import PathLike, write_text

Names = PathLike | Iterable[str]  # a file of names, or the names themselves

# A line break of any kind, a NUL, what would be taken for a byte-order mark, or nothing at all.
_UNWRITABLE = re.compile(r"[\n\r\v\f\x1c-\x1e\x85\u2028\u2029\0]|\A\ufeff|\A\Z")


def write_names(path: PathLike, names: Iterable[str]) -> None:
    lines = (json.dumps(name) if _needs_quotes(name) else name for name in names)
    write_text(path, "".join(f"{line}\n" for line in lines))


def read_names(path: PathLike) -> list[str]:
    """Empty lines are skipped."""
    return [_name_on(line) for line in single(path).lines() if line]


def listed(names: Names) -> list[str]:
    """Each name once."""
    every = (
        read_names(names) if isinstance(names, str | os.PathLike) else filter(None, map(str, names))
    )
    return list(dict.fromkeys(every))


def _needs_quotes(name: str) -> bool:
    composed = unicodedata.is_normalized("NFC", name)  # as all text is once it has been read
    return not composed or bool(_UNWRITABLE.search(name)) or _name_on(name) != name


def _name_on(line: str) -> str:
    """Quotes are part of the name, as in the feature `"so"`, unless the name needed them."""
    if line.startswith('"') and line.endswith('"'):
        with suppress(ValueError):
            if _needs_quotes(name := json.loads(line)):
                return str(name)
    return line
