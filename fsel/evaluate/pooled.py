"""Outcomes pooled over folds: the numbers that a run reports, and how far to trust them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from fsel.evaluate import metrics, tallies
from fsel.evaluate.folds import Fold
from fsel.evaluate.metrics import Scorer
from fsel.evaluate.points import Point
from fsel.evaluate.weights import Weights
from fsel.select.base import Selection
from fsel.spec.results.runs import PointScore
from fsel.spec.results.scores import Details, Difference, Estimate


@dataclass(frozen=True)
class Outcome:
    """A point on a fold."""

    selection: Selection | None  # None if every feature is kept
    features: int
    weights: list[Weights]
    predicted: np.ndarray


@dataclass(frozen=True)
class Pooled:
    """A point on the folds of one protocol."""

    scorer: Scorer
    point: Point
    folds: Sequence[Fold]
    outcomes: Sequence[Outcome]

    @cached_property
    def _tallies(self) -> tuple[np.ndarray, np.ndarray]:
        """By block of units, and by fold. Each fold's own is too large to keep for many classes."""
        by_block, by_fold = 0, []
        for fold, outcome in zip(self.folds, self.outcomes, strict=True):
            tally = self.scorer.tally(fold, outcome.predicted)
            by_block = tally + by_block
            by_fold.append(tally.sum(axis=0))
        return np.asarray(by_block), np.array(by_fold)

    @property
    def tally(self) -> np.ndarray:
        return self._tallies[0]

    @cached_property
    def score(self) -> float:
        return self.scorer.score(self.tally)

    @cached_property
    def samples(self) -> np.ndarray:
        return self.scorer.resampled(self.tally)

    @property
    def features(self) -> float:
        mean = sum(outcome.features for outcome in self.outcomes) / len(self.outcomes)
        return int(mean) if mean.is_integer() else mean

    @cached_property
    def by_fold(self) -> dict[str, np.ndarray]:
        return tallies.measures(self._tallies[1], self.scorer.average)

    def estimate(self) -> Estimate:
        several = len(self.outcomes) > 1
        low, high = metrics.interval(self.samples)
        return Estimate(
            **tallies.averaged(self.tally.sum(axis=0), self.scorer.average),
            features=self.features,
            spread=float(self.by_fold[self.scorer.metric].std(ddof=1)) if several else None,
            low=low,
            high=high,
            overlap=self._overlap() if several else None,
        )

    def point_score(self, grouped: "Pooled | None" = None) -> PointScore:
        """`grouped` is the same point on grouped folds, where those are a second protocol."""
        second = grouped.estimate() if grouped else None
        return PointScore(**self.point.setting, **vars(self.estimate()), grouped=second)

    def versus(self, other: "Pooled") -> Difference:
        """This score minus the other's, on the same held-out rows."""
        return metrics.paired(self.score - other.score, self.samples - other.samples)

    def details(self) -> Details:
        examples = self.scorer.examples
        details = tallies.details(self.tally.sum(axis=0), self.scorer.names)
        if examples.data.multi_label:
            return details
        n = len(examples.labels)
        pairs = [
            examples.y[fold.test] * n + outcome.predicted
            for fold, outcome in zip(self.folds, self.outcomes, strict=True)
        ]
        confusion = np.bincount(np.concatenate(pairs), minlength=n * n).reshape(n, n)
        return replace(details, confusion=confusion.tolist())

    def _overlap(self) -> float | None:
        """The share of one fold's features that another fold keeps too, on average."""
        kept = [o.selection.columns for o in self.outcomes if o.selection]
        if not (total := sum(map(len, kept))):
            return None
        times = np.unique(np.concatenate(kept), return_counts=True)[1]
        return float((times * (times - 1)).sum() / (total * (len(kept) - 1)))


def point_scores(by_protocol: dict[str, list[Pooled]]) -> list[PointScore]:
    """Each point's scores under the main protocol, with those under the second if there is one."""
    return [main.point_score(*second) for main, *second in zip(*by_protocol.values(), strict=True)]
