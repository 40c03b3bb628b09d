"""A table's column names, and finding a column by name."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count

from fsel.io.inputs import Input
from fsel.runtime.errors import InputError

ID_COLUMNS = ("id", "unnamed: 0", "index", "rowid", "")
UNNAMED = re.compile(r"column\d+")
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")  # also within sampleID


def header_key(name: str) -> str:
    """The same for names that differ only in letter case, spaces, `_`, `-` or a leading `#`."""
    return re.sub(r"[\s_\-]+", "", name.casefold().lstrip("#")) or name


def words_in(name: str) -> list[str]:
    """The words of a column's name, in lower case."""
    return [word.lower() for word in _WORD.findall(name)]


def unnamed(place: int) -> str:
    """The name of a column that neither the file nor the user has named."""
    return f"column{place + 1}"


def places_of(names: Iterable[str]) -> dict[str, list[int]]:
    """Where each of these names occurs."""
    places: dict[str, list[int]] = {}
    for place, name in enumerate(names):
        places.setdefault(name, []).append(place)
    return places


def numbered_names(name: str) -> Iterator[str]:
    """What to call a column whose name is taken: `name_1`, or else `name_2`, and so on."""
    return (f"{name}_{number}" for number in count(1))


@dataclass(frozen=True)
class Header:
    source: Input
    names: list[str]
    line: int | None = None  # None if no line of the file holds the names

    @property
    def is_unnamed(self) -> bool:
        """Whether the columns go by their places, as neither the file nor the user names them."""
        return self.line is None and self.names[0] == unnamed(0)

    @cached_property
    def _places(self) -> dict[str, list[int]]:
        return places_of(map(header_key, self.names))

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
