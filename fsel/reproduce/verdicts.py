"""From scores on several seeds to an interval, and from intervals to a verdict."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean, variance
from typing import NamedTuple

import numpy as np
lazy from scipy.special import stdtrit

from fsel.evaluate.intervals import LEVEL, Uncertainty

HELD, FAILED, INCONCLUSIVE = "held", "did not hold", "inconclusive"
MARGIN = 0.5  # points; what "enough", "similar" and "very little" allow


class Interval(NamedTuple):
    value: float
    low: float
    high: float

    def __str__(self) -> str:
        ends = f" ({self.low:+.2f} to {self.high:+.2f})" if self.low < self.high else ""
        return f"{self.value:+.2f}{ends}"

    @classmethod
    def exactly(cls, value: float) -> Interval:
        return cls(value, value, value)

    @classmethod
    def of_mean(cls, values: Sequence[float]) -> Interval:
        """Student's, for independent measurements."""
        count, mean = len(values), fmean(values)
        reach = float(stdtrit(count - 1, (1 + LEVEL) / 2)) * math.sqrt(variance(values) / count)
        return cls(mean, mean - reach, mean + reach)


@dataclass(frozen=True)
class Quantity:
    """A score, or a mean or difference of scores, on each seed. Its errors stay paired."""

    values: tuple[float, ...]
    uncertainties: tuple[Uncertainty, ...]

    @property
    def value(self) -> float:
        return fmean(self.values)

    def __sub__(self, other: Quantity) -> Quantity:
        return _weighted_sum([self, other], [1, -1])

    def interval(self) -> Interval:
        """The 95% interval of a difference, around its mean over the seeds.

        Another seed deals out the same rows again, so the variance of one seed is not divided by
        their number. Only the spread between the seeds, which is added to it, is.
        """
        within = fmean(each.deviation**2 for each in self.uncertainties)
        between = variance(self.values) / len(self.values) if len(self.values) > 1 else 0
        quantile = max(each.quantile((1 + LEVEL) / 2) for each in self.uncertainties)
        reach = quantile * math.sqrt(within + between)
        return Interval(self.value, self.value - reach, self.value + reach)


def mean(quantities: Iterable[Quantity]) -> Quantity:
    parts = list(quantities)
    return _weighted_sum(parts, [1 / len(parts)] * len(parts))


def _weighted_sum(parts: Sequence[Quantity], weights: Sequence[float]) -> Quantity:
    values = np.dot(weights, [part.values for part in parts])
    uncertainties = (
        Uncertainty(
            np.dot(weights, [each.errors for each in of_seed]),
            min(each.units for each in of_seed),
            min(each.rows for each in of_seed),
        )
        for of_seed in zip(*(part.uncertainties for part in parts), strict=True)
    )
    return Quantity(tuple(values.tolist()), tuple(uncertainties))


@dataclass(frozen=True)
class Condition:
    """What a claim needs: that a figure lies above one limit, below another, or between them."""

    what: str
    found: Interval
    above: float
    below: float

    @property
    def is_met(self) -> bool:
        return self.above < self.found.low and self.found.high < self.below

    @property
    def is_refuted(self) -> bool:
        return self.found.high < self.above or self.below < self.found.low

    def __str__(self) -> str:
        limits = (("above", self.above), ("below", self.below))
        needs = " and ".join(f"{side} {limit:g}" for side, limit in limits if math.isfinite(limit))
        return f"{self.what} is {self.found}, and must be {needs}"


def condition(
    what: str, found: Quantity | Interval, above: float = -math.inf, below: float = math.inf
) -> Condition:
    return Condition(what, found.interval() if isinstance(found, Quantity) else found, above, below)


def about_zero(what: str, found: Quantity) -> Condition:
    return condition(what, found, above=-MARGIN, below=MARGIN)


def verdict(conditions: Sequence[Condition]) -> str:
    if any(each.is_refuted for each in conditions):
        return FAILED
    return HELD if all(each.is_met for each in conditions) else INCONCLUSIVE
