"""What every method takes and gives, and the one rule for ties."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from fsel.spec.options.learning import Size

NO_COLUMNS = np.empty(0, np.intp)


@dataclass(frozen=True)
class Request:
    """The rows to select on, and the sizes wanted from them."""

    rows: np.ndarray  # mask
    sizes: tuple[Size, ...]
    columns: np.ndarray | None = None  # rising ids of the candidates; None for all
    every_score: bool = False  # whether to hand back those of the columns left out too
    # Comes back with the next request on the same rows, so a method can keep its work in it.
    memo: dict[Any, Any] = field(default_factory=dict)
    units: np.ndarray | None = None  # by row: rows of one unit are not independent of each other
    seed: int = 0
    weighting: str | None = None  # what has been done to the cells: see models/weighting.py
    # A method may ignore these two, and `steering.py` then sees to them.
    kept: np.ndarray = field(default_factory=lambda: NO_COLUMNS)  # candidates that must be in
    attributes: np.ndarray | None = None  # by column, if k counts whole attributes

    def candidates(self, width: int) -> np.ndarray:
        return np.arange(width) if self.columns is None else self.columns

    def renumbered(self, columns: np.ndarray) -> Request:
        """The same request, for a matrix that has only the candidates `columns`."""
        attributes = None if self.attributes is None else self.attributes[columns]
        kept = np.searchsorted(columns, self.kept)
        return replace(self, columns=None, kept=kept, attributes=attributes)


@dataclass(frozen=True)
class Selection:
    columns: np.ndarray  # best first
    scores: np.ndarray
    C: float | None = None  # for L1, the value that gave it
    every_score: np.ndarray | None = None  # by candidate

    def first(self, k: int) -> Selection:
        return replace(self, columns=self.columns[:k], scores=self.scores[:k])


def best(scores: np.ndarray, k: int, columns: np.ndarray | None = None) -> Selection:
    """The `k` highest scores. Ties go to the lower column, and columns are in name order.

    `scores` belong to `columns`, if those are given.
    """
    places = np.arange(len(scores))
    if 0 < k < len(scores):
        places = np.flatnonzero(scores >= np.sort(scores)[-k])
    places = places[np.argsort(-scores[places], kind="stable")[:k]]
    return Selection(places if columns is None else columns[places], scores[places])
