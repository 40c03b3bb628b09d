"""Selecting features on each fold's training rows, and remembering what was found."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from fsel.evaluate.examples import Examples
from fsel.evaluate.folds import Fold
from fsel.evaluate.points import Method, Point
from fsel.models.counts import class_counts
from fsel.models.weighted_data import weighted
from fsel.models.weighting import kind_for, kind_for_tests
from fsel.runtime.blas import one_blas_thread
from fsel.runtime.parallel import map_jobs
from fsel.runtime.progress import progress
from fsel.select import steering
from fsel.select.base import Request, Selection
from fsel.spec.options.learning import Size

Advance = Callable[[float], None]


def _ignore(_: float) -> None:
    """For a caller that shows no progress of its own."""


@dataclass
class _Known:
    """What has been worked out on one set of training rows."""

    request: Request  # without sizes
    selections: dict[tuple[Method, Size], Selection] = field(default_factory=dict)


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
        # Sizes that test significance need cells of their own, and so a call of their own.
        calls = [(p.method, p.size.fdr is not None) for _, p in wanted if p.method]
        for method, tests in dict.fromkeys(calls):
            lacking: dict[int, tuple[_Known, dict[Size, None]]] = {}
            for known, (_, point) in pairs:
                own = (point.method, point.size.fdr is not None) == (method, tests)
                if own and (method, point.size) not in known.selections:
                    lacking.setdefault(id(known), (known, {}))[1][point.size] = None
            requests = [
                replace(known.request, sizes=tuple(sizes)) for known, sizes in lacking.values()
            ]
            advance(len({id(f) for f, point in wanted if point.method == method}) - len(requests))
            found = self._select(method, tests, requests, advance) if requests else []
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
            self._unselected(each.request, point) if kept is None else kept.columns
            for each, (_, point), kept in zip(known, wanted, self.of(wanted, advance), strict=True)
        ]

    def request(self, fold: Fold) -> Request:
        """What a method is told of the fold's training rows."""
        return self._known([fold])[0].request

    def _unselected(self, request: Request, point: Point) -> np.ndarray | None:
        if point.attributes is None or request.attributes is None:
            return request.columns
        columns = request.candidates(len(request.attributes))
        return columns[np.isin(request.attributes[columns], point.attributes)]

    def _known(self, folds: Sequence[Fold]) -> list[_Known]:
        distinct, scope = {id(fold): fold for fold in folds}, self.examples.scope
        keys = {name: np.packbits(fold.train).tobytes() for name, fold in distinct.items()}
        new = {key: distinct[name] for name, key in keys.items() if key not in self._by_rows}
        frequent = self._frequent([fold.train for fold in new.values()])
        for (key, fold), columns in zip(new.items(), frequent, strict=True):
            request = Request(
                fold.train,
                (),
                scope.candidates(columns, self.examples.data.x.shape[1]),
                units=fold.units.ids,
                seed=fold.seed,
                kept=scope.kept,
                attributes=scope.attributes,
            )
            self._by_rows[key] = _Known(request)
        return [self._by_rows[keys[id(fold)]] for fold in folds]

    def _frequent(self, masks: list[np.ndarray]) -> list[np.ndarray | None]:
        """For each mask of rows, the columns that pass the dataset's count cut-off."""
        least, data = self.examples.dataset.recipe.min_count, self.examples.data
        if least <= 1 or not masks:
            return [None] * len(masks)
        counted = class_counts(data.unlabelled(), masks, sums=False)
        return [np.flatnonzero(counts[-1] >= least) for counts in counted]

    def _select(
        self, method: Method, tests: bool, requests: list[Request], advance: Advance
    ) -> list[list[Selection]]:
        dataset, title = self.examples.dataset, f"Selecting by {method.name}"
        choose_kind = kind_for_tests if tests else kind_for
        if kind := choose_kind(dataset.recipe, dataset.x, method.selector.sees):
            jobs = [(kind, method, each, advance) for each in requests]
            with one_blas_thread():
                return map_jobs(self._weighted, jobs, title)
        with progress(title, 1):
            found = steering.select(method.selector, self.examples.data, requests, method.options)
        advance(len(requests))
        return found

    def _weighted(
        self, kind: str, method: Method, request: Request, advance: Advance
    ) -> list[Selection]:
        columns = request.candidates(self.examples.data.x.shape[1])
        data, request.memo[kind] = weighted(
            self.examples.data, kind, request.rows, columns, request.memo.get(kind)
        )
        requests = [replace(request.renumbered(columns), weighting=kind)]
        [found] = steering.select(method.selector, data, requests, method.options)
        advance(1)
        return [replace(kept, columns=columns[kept.columns]) for kept in found]
