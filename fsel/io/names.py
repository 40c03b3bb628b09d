"""A table's column names, and finding a column by name."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from fsel.io.inputs import Input
from fsel.runtime.errors import InputError

ID_COLUMNS = ("id", "unnamed: 0", "index", "rowid", "")
UNNAMED = re.compile(r"column\d+")


def header_key(name: str) -> str:
    """The same for names that differ only in letter case, spaces, `_`, `-` or a leading `#`."""
    return re.sub(r"[\s_\-]+", "", name.casefold().lstrip("#")) or name


def unnamed(place: int) -> str:
    """The name of a column that neither the file nor the user has named."""
    return f"column{place + 1}"


@dataclass(frozen=True)
class Header:
    source: Input
    names: list[str]
    line: int | None = None  # None if no line of the file holds the names

    @cached_property
    def _places(self) -> dict[str, list[int]]:
        places: dict[str, list[int]] = {}
        for place, name in enumerate(self.names):
            places.setdefault(header_key(name), []).append(place)
        return places

    def column(self, names: Iterable[str]) -> int | None:
        """The place of the first of `names` that the table has."""
        for name in map(header_key, names):
            if len(places := self._places.get(name, [])) > 1:
                raise InputError(self.source, self.line, f"two columns are called {name!r}.")
            if places:
                return places[0]
        return None

    def require(self, given: str | None, usual: Sequence[str], flag: str = "") -> int:
        """The place of the column `given` with `flag`, or else of one with a `usual` name."""
        names = usual if given is None else [given]
        if (place := self.column(names)) is not None:
            return place
        shown = ", ".join(repr(name[:30]) for name in self.names[:12])
        advice = f"Name one with {flag}." if flag else "Add or rename a column."
        if flag and self.line:
            advice += " If this line is data, name the columns with --columns."
        problem = f"no column is called {names[0]!r}; the columns are {shown}. {advice}"
        raise InputError(self.source, self.line, problem)
