"""What a reader knows of its kind of file before it opens one."""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from fsel.io.names import header_key


@dataclass(frozen=True)
class Expected:
    # For each column that it looks for, the names that a header may give it.
    columns: Mapping[str, Collection[str]] = field(default_factory=dict)
    # A header that names fewer of them is in other words, so `name_columns` is asked.
    needed: int = 0
    # Whether such files usually have a header.
    headed: bool = True
    # Whether a row's cells are plainly data, such as a word and a count.
    is_data: Callable[[list[str]], bool] | None = None
    # Names for the columns of a file with no header, from its first rows; None if it cannot tell.
    name_columns: Callable[[list[list[str]]], list[str] | None] | None = None
    # Rows may have any number of cells.
    ragged: bool = False
    # Cells are tokens: a quote or a comma may be one, and no cell spans lines.
    tokens: bool = False

    @cached_property
    def _keys(self) -> list[set[str]]:
        return [set(map(header_key, names)) for names in self.columns.values()]

    def named_in(self, cells: Iterable[str]) -> int:
        """How many of the columns that it looks for are named among `cells`."""
        keys = set(map(header_key, cells))
        return sum(not keys.isdisjoint(names) for names in self._keys)


ANY_TABLE = Expected()
