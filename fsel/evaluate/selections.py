"""Selecting features on each fold's training rows, and remembering what was found."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from fsel.evaluate.examples import Examples
from fsel.evaluate.folds import Fold
from fsel.evaluate.points import Method, Point
from fsel.models.counts import class_counts
from fsel.models.weighted_data import weighted
from fsel.models.weighting import kind_for
from fsel.runtime.blas import one_blas_thread
from fsel.runtime.parallel import map_jobs
from fsel.runtime.progress import progress
from fsel.select.base import Request, Selection
from fsel.spec.options.learning import Size

Advance = Callable[[float], None]


def _ignore(_: float) -> None:
    """For a caller that shows no progress of its own."""


@dataclass
class _Known:
    """What has been worked out on one set of training rows."""

    rows: np.ndarray
    candidates: np.ndarray | None  # the columns that pass the dataset's count cut-off
    selections: dict[tuple[Method, Size], Selection] = field(default_factory=dict)
    memo: dict[Any, Any] = field(default_factory=dict)  # the methods' own: see `Request`


class Selections:
    """Tuning and a finer grid come back to the same folds, and need not select again."""

    def __init__(self, examples: Examples) -> None:
        self.examples = examples
        self._by_rows: dict[bytes, _Known] = {}

    def of(
        self, wanted: Sequence[tuple[Fold, Point]], advance: Advance = _ignore
    ) -> list[Selection | None]:
        """A selection for each pair; None where the point keeps every feature.

        `advance` hears of each fold that a method is done with.
        """
        pairs = list(zip(self._known([fold for fold, _ in wanted]), wanted, strict=True))
        for method in dict.fromkeys(point.method for _, point in wanted if point.method):
            lacking: dict[int, tuple[_Known, dict[Size, None]]] = {}
            for known, (_, point) in pairs:
                if point.method == method and (method, point.size) not in known.selections:
                    lacking.setdefault(id(known), (known, {}))[1][point.size] = None
            requests = [
                Request(known.rows, tuple(sizes), known.candidates, memo=known.memo)
                for known, sizes in lacking.values()
            ]
            advance(len({id(f) for f, point in wanted if point.method == method}) - len(requests))
            found = self._select(method, requests, advance) if requests else []
            for (known, sizes), kept in zip(lacking.values(), found, strict=True):
                known.selections.update(zip(((method, size) for size in sizes), kept, strict=True))
        return [
            known.selections[point.method, point.size] if point.method else None
            for known, (_, point) in pairs
        ]

    def columns(
        self, wanted: Sequence[tuple[Fold, Point]], advance: Advance = _ignore
    ) -> list[np.ndarray | None]:
        """For each pair, the columns that its classifier may use; None for all."""
        known = self._known([fold for fold, _ in wanted])
        return [
            each.candidates if kept is None else kept.columns
            for each, kept in zip(known, self.of(wanted, advance), strict=True)
        ]

    def _known(self, folds: Sequence[Fold]) -> list[_Known]:
        distinct = {id(fold): fold.train for fold in folds}
        keys = {name: np.packbits(rows).tobytes() for name, rows in distinct.items()}
        new = {key: distinct[name] for name, key in keys.items() if key not in self._by_rows}
        for (key, rows), columns in zip(
            new.items(), self._candidates([*new.values()]), strict=True
        ):
            self._by_rows[key] = _Known(rows, columns)
        return [self._by_rows[keys[id(fold)]] for fold in folds]

    def _candidates(self, masks: list[np.ndarray]) -> list[np.ndarray | None]:
        least, data = self.examples.dataset.recipe.min_count, self.examples.data
        if least <= 1 or not masks:
            return [None] * len(masks)
        counted = class_counts(data.unlabelled(), masks, sums=False)
        return [np.flatnonzero(counts[-1] >= least) for counts in counted]

    def _select(
        self, method: Method, requests: list[Request], advance: Advance
    ) -> list[list[Selection]]:
        dataset, title = self.examples.dataset, f"Selecting by {method.name}"
        if kind := kind_for(dataset.recipe, dataset.x, method.selector.sees):
            jobs = [(kind, method, each, advance) for each in requests]
            with one_blas_thread():
                return map_jobs(self._weighted, jobs, title)
        with progress(title, 1):
            found = method.selector.load()(self.examples.data, requests, method.options)
        advance(len(requests))
        return found

    def _weighted(
        self, kind: str, method: Method, request: Request, advance: Advance
    ) -> list[Selection]:
        width = self.examples.data.x.shape[1]
        columns = np.arange(width) if request.columns is None else request.columns
        data, request.memo[kind] = weighted(
            self.examples.data, kind, request.rows, columns, request.memo.get(kind)
        )
        [found] = method.selector.load()(data, [replace(request, columns=None)], method.options)
        advance(1)
        return [replace(kept, columns=columns[kept.columns]) for kept in found]
