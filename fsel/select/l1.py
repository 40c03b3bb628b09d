"""L1: keep the features with a non-zero weight in any binary model."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from fsel.dataset import is_binary
from fsel.models.data import Data, fit_logistic
from fsel.models.logistic import Fit
from fsel.options import Ranking, Size
from fsel.progress import log
from fsel.select import brain_damage
from fsel.select.base import Part, Selection, best
from fsel.select.counts import class_counts

LARGEST_C = 64  # for cells of about 1. Beyond it supports hardly grow, and fits take long.
GROWTH = 2.5  # doubling C seldom multiplies the support by more


def select(data: Data, parts: Sequence[Part], ranking: Ranking) -> list[list[Selection]]:
    """For a size k: the k largest weights at the first power of two for C that has so many."""
    paths = [_Path(part, ladder) for part, ladder in zip(parts, ladders(data, parts), strict=True)]
    while wanted := [(path, C) for path in paths for C in path.next_values()]:
        fits = [Fit(path.part.rows, C, path.part.columns) for path, C in wanted]
        models = fit_logistic(data, fits, "l1", ranking.rank_scheme)
        for (path, C), model in zip(wanted, models, strict=True):
            scores = np.abs(model.weights).max(axis=1, initial=0)
            path.fitted[C] = replace(best(scores, len(scores), model.columns), C=C)
    _fill_up(data, [path for path in paths if not path.reaches(path.most)], ranking)
    return [[path.selection(size) for size in path.part.sizes] for path in paths]


def ladders(data: Data, parts: Sequence[Part]) -> list[list[float]]:
    """For each part that asks for a k: the powers of two from the first that keeps a feature."""
    if not any(size.k for part in parts for size in part.sizes):
        return [[] for _ in parts]
    binary, found = is_binary(data.x), []
    counted = class_counts(data, [part.rows for part in parts], sums=not binary)
    for part, sums in zip(parts, counted, strict=True):
        shares = data.class_sizes(part.rows) / part.rows.sum()
        # With only an intercept, this is the loss's steepest slope; C below its inverse keeps none.
        slope = max(
            np.abs(sums[c] - share * sums[-1]).max(initial=0) for c, share in enumerate(shares)
        )
        cells = np.ones(1) if binary else np.abs(data.x[part.rows].data)
        typical = float(np.median(cells[cells > 0])) if cells.any() else 1
        last = round(math.log2(LARGEST_C / typical))
        first = math.floor(-math.log2(slope)) + 1 if slope > 0 else last
        found.append([2.0**power for power in range(min(first, last), last + 1)])
    return found


class _Path:
    """The fits made so far on one part."""

    def __init__(self, part: Part, ladder: list[float]) -> None:
        self.part, self.ladder = part, ladder
        self.most = max(size.k or 0 for size in part.sizes)
        self.fitted: dict[float, Selection] = {}
        self.filled: Selection | None = None

    def climbed(self) -> list[Selection]:
        gap = next((n for n, C in enumerate(self.ladder) if C not in self.fitted), len(self.ladder))
        return [self.fitted[C] for C in self.ladder[:gap]]

    def reaches(self, k: int) -> bool:
        return k == 0 or any(len(rung.columns) >= k for rung in self.climbed())

    def next_values(self) -> list[float]:
        """The values of C asked for, and as many rungs as will surely be needed."""
        values = [float(size.C) for size in self.part.sizes if size.C]
        if not self.reaches(self.most):
            climbed = self.climbed()
            support = max((len(rung.columns) for rung in climbed), default=0)
            rungs = math.ceil(math.log(self.most / max(support, 1), GROWTH))
            values += self.ladder[len(climbed) :][: max(rungs, 1)]
        return [C for C in dict.fromkeys(values) if C not in self.fitted]

    def selection(self, size: Size) -> Selection:
        if size.k is None:
            return self.fitted[float(size.C or 1)]
        enough = (rung for rung in self.climbed() if len(rung.columns) >= size.k)
        return next(enough, self.filled or self.climbed()[-1]).first(size.k)


def _fill_up(data: Data, paths: list[_Path], ranking: Ranking) -> None:
    """Where L1 never keeps k features, brain damage's best others follow, with a score of 0."""
    if not paths:
        return
    parts = [replace(path.part, sizes=(Size(k=2 * path.most),)) for path in paths]
    for path, [others] in zip(paths, brain_damage.select(data, parts, ranking), strict=True):
        last = path.climbed()[-1]
        extra = others.columns[~np.isin(others.columns, last.columns)]
        scores = np.concatenate([last.scores, np.zeros(len(extra))])
        path.filled = Selection(np.concatenate([last.columns, extra]), scores, last.C)
    reached = max(len(path.climbed()[-1].columns) for path in paths)
    log.info(f"L1 keeps at most about {reached:,} features here; bd fills up the larger sets.")
