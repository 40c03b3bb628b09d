"""Outcomes pooled over folds: the numbers that a run reports, and how far to trust them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from fsel.evaluate import metrics, tallies
from fsel.evaluate.engine import Outcome, Point, mean_features, pooled
from fsel.evaluate.folds import Fold
from fsel.evaluate.metrics import Scorer


@dataclass(frozen=True)
class Pooled:
    """One point on the folds of one protocol."""

    scorer: Scorer
    point: Point
    folds: Sequence[Fold]
    outcomes: Sequence[Outcome]

    @cached_property
    def tally(self) -> np.ndarray:
        return pooled(self.outcomes)

    @cached_property
    def score(self) -> float:
        return self.scorer.score(self.tally)

    @cached_property
    def samples(self) -> np.ndarray:
        return self.scorer.resampled(self.tally)

    @property
    def features(self) -> float:
        return mean_features(self.outcomes)

    @cached_property
    def by_fold(self) -> dict[str, np.ndarray]:
        counted = np.array([outcome.tally.sum(axis=0) for outcome in self.outcomes])
        return tallies.measures(counted, self.scorer.average)

    def summary(self) -> dict[str, Any]:
        several = len(self.outcomes) > 1
        return {
            **tallies.scalars(self.tally.sum(axis=0), self.scorer.average),
            "features": self.features,
            "spread": float(self.by_fold[self.scorer.metric].std(ddof=1)) if several else None,
            **metrics.interval(self.samples),
            "stability": self._stability() if several else None,
        }

    def versus(self, other: "Pooled") -> dict[str, float]:
        """This score minus the other's, on the same held-out rows."""
        return metrics.paired(self.score - other.score, self.samples - other.samples)

    def details(self) -> dict[str, Any]:
        """Scores by class, both averages, and the confusion matrix with a row per true class."""
        examples, total = self.scorer.examples, self.tally.sum(axis=0)
        details = tallies.details(total, self.scorer.names)
        if not examples.data.multi_label:
            n = len(examples.labels)
            pairs = [
                examples.y[f.test] * n + o.predicted
                for f, o in zip(self.folds, self.outcomes, strict=True)
            ]
            details["confusion"] = (
                np.bincount(np.concatenate(pairs), minlength=n * n).reshape(n, n).tolist()
            )
        return details

    def _stability(self) -> float | None:
        """The share of one fold's features that another fold keeps too, on average."""
        kept = [o.selection.columns for o in self.outcomes if o.selection]
        if not (total := sum(map(len, kept))):
            return None
        times = np.unique(np.concatenate(kept), return_counts=True)[1]
        return float((times * (times - 1)).sum() / (total * (len(kept) - 1)))


def by_protocol(
    scorer: Scorer,
    folds: Sequence[Fold],
    points: Sequence[Point],
    outcomes: Sequence[Sequence[Outcome]],
) -> dict[str, list[Pooled]]:
    """For each protocol, in the folds' order, one `Pooled` per point."""
    scored = {}
    for protocol in dict.fromkeys(fold.protocol for fold in folds):
        places = [f for f, fold in enumerate(folds) if fold.protocol == protocol]
        scored[protocol] = [
            Pooled(scorer, point, [folds[f] for f in places], [outcomes[f][p] for f in places])
            for p, point in enumerate(points)
        ]
    return scored
