"""Intervals and paired tests, from simulated errors of a score."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from statistics import NormalDist

import numpy as np
lazy from scipy.special import stdtr, stdtrit

from fsel.evaluate.folds import Fold
from fsel.evaluate.shares import Shares
from fsel.evaluate.tallies import BLOCKS
from fsel.spec.results.scores import Difference

RESAMPLES = 2000
LEVEL = 0.95


@dataclass(frozen=True)
class Blocks:
    """The held-out units of a protocol's folds, dealt out at random. The bootstrap draws blocks."""

    of_row: np.ndarray
    units: float  # as how many independent ones of equal size they count

    @classmethod
    def of(cls, folds: Sequence[Fold]) -> Blocks:
        held_out = np.logical_or.reduce([fold.test for fold in folds])
        _, unit, sizes = np.unique(
            folds[0].units.ids[held_out], return_inverse=True, return_counts=True
        )
        if len(sizes) == 1:  # its rows at least show some of the luck
            unit = np.arange(len(unit))
        of_row = np.zeros(len(held_out), np.int64)
        of_row[held_out] = np.random.default_rng(0).permutation(unit.max() + 1)[unit] % BLOCKS
        return cls(of_row, min(float(sizes.sum() ** 2 / np.square(sizes).sum()), BLOCKS))

    def used_by(self, folds: Iterable[Fold]) -> np.ndarray:
        return np.flatnonzero(np.bincount(np.concatenate([self.of_row[f.test] for f in folds])))


@dataclass(frozen=True)
class Uncertainty:
    """How far a score may be from its true value, in points.

    The errors of scores on the same rows are drawn alike, so one can be taken from another.
    """

    errors: np.ndarray  # (RESAMPLES,), around 0
    units: float  # the independent rows, sentences or groups behind them
    rows: float  # see `Scorer.effective_rows`
    gain: float = 0.0  # what a model of all the rows is expected to score above the folds' models
    bias: float = 0.0  # how much too high the metric tends to be on so few rows
    further_variance: float = 0.0  # of the score alone, which resampling cannot show
    headroom: float = 0.0  # how much more than the gain a model of all the rows may well add
    shares: Shares | None = None  # that the score is the mean of, if it is not one share of `rows`

    def __sub__(self, other: Uncertainty) -> Uncertainty:
        return Uncertainty(self.errors - other.errors, self.units, self.rows)

    @property
    def deviation(self) -> float:
        """The standard error of a difference. Rows that were not drawn could have differed, even
        where none of these did, so it is never less than that of two such rows."""
        return math.sqrt(float(self.errors.var()) + 2 * (100 / self.rows) ** 2)

    def quantile(self, level: float) -> float:
        """Student's, since few units make the standard error itself uncertain."""
        return float(stdtrit(max(self.units - 1, 1), level))

    def like_students(self, z: float) -> float:
        """The quantile that is as rare as `z` is in a normal distribution."""
        return self.quantile(NormalDist().cdf(z))

    def around(self, score: float) -> tuple[float, float]:
        """The 95% interval of a score: Wilson's, for as many rows as would give its errors.

        It also reaches as far as the gain and the bias say that the true score may lie.
        """
        variance = float(self.errors.var()) + self.further_variance
        shares = self.shares or Shares(np.array([score / 100]), np.array([self.rows]))
        down, up = shares.reach(variance, self.quantile((1 + LEVEL) / 2))
        low = score - down - max(self.bias, 0)
        high = score + up - min(self.bias, 0) + self.gain + self.headroom
        return max(low, 0.0), min(high, 100.0)

    def paired(self, difference: float) -> Difference:
        """A difference with its 95% interval and two-sided p-value."""
        reach = self.quantile((1 + LEVEL) / 2) * self.deviation
        p = 2 * float(stdtr(max(self.units - 1, 1), -abs(difference) / self.deviation))
        low, high = max(difference - reach, -100.0), min(difference + reach, 100.0)
        return Difference(difference=difference, low=low, high=high, p=p)


def resampled(sums: np.ndarray, used: np.ndarray, stream: int = 0) -> np.ndarray:
    """The totals of bootstrap samples of the `used` blocks of `sums`, (RESAMPLES, ...).

    A `stream` has the same samples for all sums of the same blocks.
    """
    blocks = sums[used]
    totals = _draws(len(blocks), stream) @ blocks.reshape(len(blocks), -1)
    return totals.reshape(RESAMPLES, *sums.shape[1:])


@lru_cache(maxsize=8)
def _draws(blocks: int, stream: int) -> np.ndarray:
    rng = np.random.default_rng(stream)
    return rng.multinomial(blocks, np.full(blocks, 1 / blocks), RESAMPLES).astype(np.float64)
