"""A point's scores on several seeds, and the curves that they make."""

import math
import zlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import fmean

import numpy as np

from fsel.evaluate.examples import Examples
from fsel.evaluate.folds import Fold
from fsel.evaluate.intervals import Blocks
from fsel.evaluate.points import Point
from fsel.evaluate.pooled import Pooled
from fsel.evaluate.tallies import BLOCKS
from fsel.report.plots import Chart, Curve, Mark, title_of
from fsel.reproduce.verdicts import Quantity, mean
from fsel.select.registry import SELECTORS

FILLED_UP = "Hollow marks: L1 kept too few features, so brain damage filled the set up."


@dataclass(frozen=True)
class Score(Quantity):
    features: float
    filled_up: bool  # whether on some fold L1 kept too few, and brain damage gave the rest

    @classmethod
    def of(cls, by_seed: Sequence[Pooled]) -> Score:
        return cls(
            tuple(each.score for each in by_seed),
            tuple(each.uncertainty for each in by_seed),
            fmean(each.features for each in by_seed),
            any(map(_is_filled_up, by_seed)),
        )

    def mark(self) -> Mark:
        """Its interval is the mean of the seeds' own: more seeds do not narrow it."""
        ends = [u.around(v) for v, u in zip(self.values, self.uncertainties, strict=True)]
        low, high = map(fmean, zip(*ends, strict=True))
        return Mark(self.features, self.value, low, high, self.filled_up)


def _is_filled_up(pooled: Pooled) -> bool:
    """L1 gives a score of 0 to the features that are not its own."""
    kept = (outcome.selection for outcome in pooled.outcomes if outcome.selection)
    return pooled.point.setting.method == "l1" and any(not each.scores.all() for each in kept)


@dataclass(frozen=True)
class Series:
    """The scores of one curve, and that of its classifier with all features."""

    scores: Mapping[Point, Score]
    full: Score

    def at(self, k: int) -> Score:
        return next(score for point, score in self.scores.items() if point.size.k == k)

    def over(self, least: float = 0, most: float = math.inf) -> Quantity:
        """The mean of the scores in this range of sizes: their k, or else what they keep."""
        return mean(s for p, s in self.scores.items() if least <= (p.size.k or s.features) <= most)

    def nearest(self, features: float) -> Score:
        """The score whose number of features is nearest, as a ratio."""
        return min(
            self.scores.values(),
            key=lambda score: abs(math.log((score.features + 1) / (features + 1))),
        )


def chart(
    title: str, metric: str, curves: Mapping[str, Series], caption: str, only: Sequence[str] = ()
) -> Chart:
    """A curve whose key is the name of a method gets that method's title and colour.

    Any other has the colour of its place among `curves`, whichever of them are `only` shown.
    """
    drawn = [
        Curve(
            title_of(key),
            [score.mark() for score in series.scores.values()],
            key if key in SELECTORS else place,
            series.full.value,
        )
        for place, (key, series) in enumerate(curves.items())
        if key in (only or curves)
    ]
    if any(mark.hollow for curve in drawn for mark in curve.marks):
        caption = f"{caption} {FILLED_UP}"
    return Chart(title, metric, drawn, caption)


@dataclass(frozen=True)
class BlocksByName(Blocks):
    """A row's name decides its block, and every block is drawn, with rows or without.

    So the errors of two tasks are paired on the words that they share.
    """

    def used_by(self, folds: Iterable[Fold]) -> np.ndarray:
        return np.arange(BLOCKS)


def paired_by_name(examples: Examples, pooled: Sequence[Pooled]) -> list[Pooled]:
    """For points on the same folds. A unit of several rows goes by its first."""
    _, firsts, unit = np.unique(
        pooled[0].folds[0].units.ids, return_index=True, return_inverse=True
    )
    names = examples.dataset.instances["name"].gather(firsts)
    of_unit = np.array([zlib.crc32(name.encode()) % BLOCKS for name in names])
    blocks = BlocksByName(of_unit[unit], pooled[0].blocks.units)
    return [replace(each, blocks=blocks) for each in pooled]
